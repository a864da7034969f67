import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from footfall import Client, local_server
from footfall.errors import DeviceError, DroppedError, NotFoundError, UnavailableError
from tests.server.service.wire import eventually, metric
from tests.toys import picture, poison

PERSON = picture((10, 10))


def test_sigterm_answers_what_was_read_and_then_says_why_it_ends(toy_models):
    results = []
    with (
        local_server(toy_models / "slow") as server,
        Client(server.address) as client,
        client.stream("a", reconnect_s=0) as stream,
    ):

        def track_past_the_signal():
            for result in stream.track_all((PERSON, step / 25) for step in range(10_000)):
                results.append(result)
                if result.sequence == 3:
                    server.process.send_signal(signal.SIGTERM)

        with pytest.raises(
            UnavailableError, match="shutting down; every frame set that it had read was answered"
        ):
            track_past_the_signal()
        assert server.process.wait(10) == 0
    assert len(results) > 5
    assert not any(result.drop for result in results)


def test_repeated_inference_failure_fails_the_health_check_until_a_run_succeeds(server, client):
    probe = f"http://{server.http_address}/healthz"
    with client.stream("failing") as stream:
        for step in range(5):
            assert urllib.request.urlopen(probe).status == 200
            with pytest.raises(DroppedError, match="model boxes failed"):
                stream.track(poison(), step)
        with pytest.raises(urllib.error.HTTPError, match="503"):
            urllib.request.urlopen(probe)
        assert metric(server, "footfall_ready") == 0
        stream.track(PERSON, 9)
    assert metric(server, "footfall_ready") == 1


def test_live_mode_keeps_the_newest_and_counts_the_rest(server, client):
    before = metric(server, "footfall_drops_total", reason="overload")
    with client.stream("live", model="slow", mode="live") as stream:
        results = list(stream.track_all((PERSON, step / 25) for step in range(40)))
    drops = [result.drop.reason for result in results if result.drop]
    assert [result.sequence for result in results] == list(range(1, 41))
    assert set(drops) == {"overload"}
    assert not results[-1].drop
    assert metric(server, "footfall_drops_total", reason="overload") == before + len(drops)


def test_metrics_follow_a_stream(server, client):
    def reading():
        tracked = metric(server, "footfall_frame_sets_total", model="boxes")
        return tracked, metric(server, "footfall_latency_seconds_count", stage="detect")

    before = reading()
    with client.stream("counted") as stream:
        list(stream.track_all((picture((10, 10), (30, 10)), step / 25) for step in range(5)))
        assert (metric(server, "footfall_streams"), metric(server, "footfall_tracks")) == (1, 2)
    assert reading() == (before[0] + 5, before[1] + 5)
    assert metric(server, "footfall_model_info", model="boxes", device="cpu", precision="fp32") == 1
    assert metric(server, "footfall_latency_seconds_bucket", stage="total", le="0.0001") < reading()[1]
    eventually(lambda: metric(server, "footfall_frame_sets_per_second", model="boxes") > 0)


def test_a_second_server_cannot_share_the_port(server, footfall):
    output = footfall("serve", "--model=none", "--listen", server.address, "--http=127.0.0.1:0", ok=False)
    assert f"cannot listen on {server.address}" in output


@pytest.mark.parametrize(
    ("model", "device", "error", "cause"),
    [("none", "cuda", DeviceError, "`gpu` extra"), ("nonesuch", "cpu", NotFoundError, "nonesuch")],
)
def test_it_refuses_to_start_and_says_why(model, device, error, cause):
    with pytest.raises(error, match=cause), local_server(model, device=device):
        pass


def test_a_local_server_does_not_outlive_a_killed_parent():
    program = (
        "import os, footfall\n"
        "with footfall.local_server('none') as server:\n"
        "    print(server.address, flush=True)\n"
        "    os.kill(os.getpid(), 9)"
    )
    # The server inherits stderr, so this returns only when the server is gone too.
    address = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.strip()
    assert address.startswith("127.0.0.1:")
    with Client(address) as client, pytest.raises(UnavailableError):
        client.models()
