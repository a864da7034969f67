import base64
import json
import os
import ssl
import subprocess
import sys
import urllib.error
import urllib.request

import pytest
import trustme
import typer

from benchmarks.service.fleet import running
from footfall import Client, FloorDetections, Tls, local_server
from footfall.cli import build_app
from footfall.errors import AuthenticationError, InputError, UnavailableError
from footfall.wire.transport import is_loopback
from footfall_server.service.security import Security

TOKEN = "a-token-for-these-tests-only"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, ours = tmp_path_factory.mktemp("tls"), trustme.CA()
    ours.cert_pem.write_to_path(folder / "ca")
    for name, authority in ("server", ours), ("client", ours), ("stranger", trustme.CA()):
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / name)
    (folder / "token").write_text(f"{TOKEN}\r\n", encoding="utf-8-sig")
    return folder


@pytest.fixture(scope="module")
def guarded(files):
    names = {"token-file": "token", "tls-cert": "server", "tls-key": "server", "tls-client-ca": "ca"}
    with local_server("none", options=[f"--{flag}={files / name}" for flag, name in names.items()]) as server:
        yield server


def connect(server, files, token=TOKEN, identity="client"):
    return Client(server.address, token=token, tls=Tls(files / "ca", *[identity and files / identity] * 2))


def status(url, context=None, **headers):
    try:
        return urllib.request.urlopen(urllib.request.Request(url, headers=headers), context=context).status
    except urllib.error.HTTPError as error:
        return error.code


def test_a_client_with_both_certificate_and_token_is_served(guarded, files, footfall, tmp_path):
    with connect(guarded, files) as client, client.stream("a") as stream:
        assert stream.track(FloorDetections([[1, 2]], [0.9]), 0).tracks.ids.tolist() == [1]
    (tmp_path / "d.csv").write_text("frame,x_m,y_m\n1,2,3\n")
    access = {"SERVER": guarded.address, "TOKEN": TOKEN, "TLS_CA": files / "ca", "TRACK_DETECTIONS": "d.csv"}
    access |= dict.fromkeys(("CLIENT_CERT", "CLIENT_KEY"), files / "client")
    assert "1 tracks" in footfall("track", env={f"FOOTFALL_{k}": str(v) for k, v in access.items()})


@pytest.mark.parametrize("token", [None, TOKEN[:-1], TOKEN + "x"])
def test_every_call_needs_the_token(guarded, files, token):
    with connect(guarded, files, token) as client:
        for call in client.models, client.streams, lambda: client.stream("a"), lambda: client.watch("a"):
            with pytest.raises(AuthenticationError):
                call()


def test_plain_text_and_strangers_are_turned_away(guarded, files):
    for client in (
        Client(guarded.address, token=TOKEN),
        *(connect(guarded, files, identity=one) for one in (None, "stranger")),
    ):
        with client, pytest.raises(UnavailableError):
            client.models()


@pytest.mark.parametrize("path", ["metrics", "", "static/main.js", "viewer/streams"])
def test_the_http_port_asks_for_the_same_but_answers_probes(guarded, files, path):
    anonymous, known = (ssl.create_default_context(cafile=files / "ca") for _ in range(2))
    known.load_cert_chain(files / "client")
    url, basic = (
        f"https://{guarded.http_address}/{path}",
        base64.b64encode(f"anyone:{TOKEN}".encode()).decode(),
    )
    assert (
        status(url, known, Authorization=f"Bearer {TOKEN}")
        == status(url, known, Authorization=f"Basic {basic}")
        == 200
    )
    assert status(url, known) == status(url, known, Authorization="Basic é") == 401
    assert status(url, anonymous, Authorization=f"Bearer {TOKEN}") == 403
    assert status(f"https://{guarded.http_address}/healthz", anonymous) == 200


def test_the_containers_probe_works_with_tls(guarded):
    environment = os.environ | {"FOOTFALL_HTTP": guarded.http_address, "FOOTFALL_TLS_CERT": "set"}
    assert subprocess.run([sys.executable, "-m", "footfall_server.probe"], env=environment).returncode == 0


def test_an_open_port_does_not_answer_to_a_web_pages_own_name(server):
    url = f"http://{server.http_address}/viewer/streams"
    assert (status(url), status(url, Host="localhost"), status(url, Host="127.0.0.1.example:9464")) == (
        200,
        200,
        403,
    )


@pytest.mark.parametrize("address", ["0.0.0.0:1", "[::]:1", "127.example:1", "192.0.2.1:1"])
def test_listening_beyond_loopback_needs_authentication_or_consent(address):
    assert not is_loopback(address)
    with pytest.raises(InputError, match="--allow-unauthenticated"):
        Security().check_address(address)
    Security(TOKEN).check_address(address)
    Security(allow_unauthenticated=True).check_address(address)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--http=0.0.0.0:0"], "open to the network"),
        (["--token="], "at least 16"),
        (["--tls-cert=a", "--tls-key=a"], "TLS files"),
    ],
)
def test_the_server_refuses_to_start_unsafely(footfall, flags, cause):
    assert cause in footfall("serve", "--model=none", "--listen=127.0.0.1:0", *flags, ok=False)


def test_every_flag_is_a_variable_and_logs_are_json_without_the_token():
    options = typer.main.get_command(build_app("serve")).commands["serve"].params
    assert all(one.envvar == f"FOOTFALL_{one.name.upper()}" for one in options if not one.hidden)
    settings = {"MODEL": "none", "LISTEN": "127.0.0.1:0", "HTTP": "127.0.0.1:0", "TOKEN": TOKEN}
    environment = os.environ | {f"FOOTFALL_{name}": value for name, value in settings.items()}
    with running(
        sys.executable, "-m", "footfall", "serve", env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        ready = next(entry for entry in map(json.loads, server.stderr) if "grpc" in entry)
        with Client(ready["grpc"], token=TOKEN) as client, client.stream('say "hi"'):
            entry = json.loads(server.stderr.readline())
    assert (entry["level"], entry["stream"]) == ("INFO", 'say "hi"')
    assert TOKEN not in str([ready, entry])
