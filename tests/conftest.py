import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from footfall import Client, local_server
from footfall_server.simulation import plaza_site
from tests import toys

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def lacking(what):
    (pytest.fail if os.environ.get("FOOTFALL_REQUIRE_ALL") else pytest.skip)(what)


@pytest.fixture(scope="session")
def data():
    """The folder of real footage. Tests that need it skip without it, except in CI."""
    folder = Path(os.environ.get("FOOTFALL_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        lacking(f"no data in {folder}")
    return folder


@pytest.fixture(scope="session")
def program():
    """The path of another program. Tests that need it skip without it, except in CI."""
    return lambda name: shutil.which(name) or lacking(f"{name} is not installed")


@pytest.fixture(scope="session")
def toy_site():
    """Four cameras, C1 to C4, with the toy models' frame size."""
    site = plaza_site()
    cameras = [
        camera.stretched(toys.WIDTH, toys.HEIGHT).model_copy(update={"name": f"C{number}"})
        for number, camera in enumerate(site.cameras, 1)
    ]
    return site.model_copy(update={"cameras": tuple(cameras)})


@pytest.fixture(scope="session")
def toy_models(tmp_path_factory, toy_site):
    folder = tmp_path_factory.mktemp("models")
    toys.box_package(folder / "boxes")
    toys.box_package(folder / "slow", rounds=150)
    toys.floor_package(folder / "floor", toy_site)
    toys.blocks_package(folder / "blocks")
    toys.embedding_package(folder / "colour")
    return folder


@pytest.fixture(scope="session")
def server(toy_models):
    """A real server process with the toy models, `boxes` first."""
    with local_server(
        *(toy_models / name for name in ("boxes", "slow", "floor", "blocks", "colour")), device="cpu"
    ) as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


@pytest.fixture
def footfall(tmp_path):
    """Runs the command as a user would, in an empty folder."""

    def run(*arguments, ok=True, env=None):
        command = [sys.executable, "-m", "footfall", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | (env or {})
        )
        assert (done.returncode == 0) == ok, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    return run
