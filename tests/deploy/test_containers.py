"""Images cannot be built here, so this runs what the Dockerfile says and validates the rest."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from benchmarks.service.fleet import free_address, running
from footfall import Client
from tests.server.service.wire import eventually
from tests.toys import picture

ROOT = Path(__file__).parents[2]
TOKEN = "a-token-for-these-tests-only"
NOBODY = {"user": 10001, "group": 10001, "extra_groups": []} if os.geteuid() == 0 else {}


def instructions(stage, word):
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    (body,) = re.findall(rf"^FROM \S+ AS {stage}\n(.*?)(?=^FROM|\Z)", text, re.MULTILINE | re.DOTALL)
    return re.findall(rf"^{word} (.*)", body, re.MULTILINE)


@pytest.fixture
def image():
    """A folder that stands for the image's root, and that another user can reach."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.timeout(900)
def test_the_cpu_image_installs_without_torch_and_serves_unprivileged(program, image, toy_models):
    def inside(text):
        return re.sub(r"(?<![\w/])/(opt|cache)\b", rf"{image}/\1", text)

    (source := image / "src").mkdir()
    for line in instructions("source", "COPY"):
        for name in line.split()[:-1]:
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    # The system's Python, which the other user may run.
    (install,) = instructions("install-cpu", "RUN")
    subprocess.run(
        inside(install).replace("python", program("/usr/bin/python3"), 1), shell=True, cwd=source, check=True
    )
    shutil.rmtree(source)
    assert not list(image.glob("opt/footfall/lib/*/site-packages/torch"))
    shutil.copytree(toy_models / "boxes", image / "opt" / "models" / "detr-resnet-50")
    (image / "cache").mkdir()
    (image / "cache").chmod(0o777)

    environment = dict(pair.split("=") for pair in shlex.split(inside(instructions("runtime", "ENV")[0])))
    command = json.loads(instructions("runtime", "ENTRYPOINT")[0]) + json.loads(
        instructions("runtime", "CMD")[0]
    )
    probe = json.loads(instructions("runtime", "HEALTHCHECK")[0].partition("CMD")[2])
    refused = subprocess.run(command, env=environment, cwd=image, capture_output=True, text=True, **NOBODY)
    assert "open to the network" in refused.stderr

    environment |= {
        "FOOTFALL_TOKEN": TOKEN,
        "FOOTFALL_LISTEN": free_address(),
        "FOOTFALL_HTTP": free_address(),
    }
    options = {"env": environment, "cwd": image, **NOBODY}

    def is_healthy():
        time.sleep(0.5)
        return subprocess.run(probe, capture_output=True, **options).returncode == 0

    with running(*command, **options) as server:
        assert not is_healthy()
        eventually(is_healthy, 240)
        with Client(environment["FOOTFALL_LISTEN"], token=TOKEN) as client, client.stream("a") as stream:
            assert stream.track(picture((10, 10)), 0).tracks.ids.tolist() == [1]
    assert server.returncode == 0
    assert list(image.glob("cache/numba/**/*.nbi"))
    assert list(image.glob("opt/footfall/lib/*/site-packages/footfall_server/shipped/plaza/model.onnx"))


@pytest.mark.parametrize(("overrides", "target"), [([], "gpu"), (["-f", "compose.cpu.yaml"], "cpu")])
def test_compose_is_valid_publishes_only_on_loopback_and_has_no_password(program, overrides, target):
    command = [program("docker-compose"), "-f", "compose.yaml", *overrides, "config", "--format=json"]
    services = json.loads(subprocess.check_output(command, cwd=ROOT / "deploy"))["services"]
    assert (services["footfall"]["build"]["target"], "deploy" in services["footfall"]) == (
        target,
        target == "gpu",
    )
    assert {port["host_ip"] for one in services.values() for port in one.get("ports", [])} == {"127.0.0.1"}
    for service in services.values():
        assert all(
            Path(volume["source"]).exists() for volume in service["volumes"] if volume["type"] == "bind"
        )
        assert all(
            name.endswith("_FILE")
            for name in service.get("environment", {})
            if re.search("TOKEN|PASSWORD", name)
        )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "deploy" / "kubernetes").iterdir()), ids=lambda path: path.name
)
def test_the_manifests_fit_kubernetes_schemas(path):
    for manifest in yaml.safe_load_all(path.read_text()):
        kubernetes_validate.validate(manifest, "1.33", strict=True)
        with pytest.raises(kubernetes_validate.ValidationError):
            kubernetes_validate.validate(
                manifest | {"spec": manifest["spec"] | {"typo": 1}}, "1.33", strict=True
            )
