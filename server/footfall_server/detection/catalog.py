"""Finding a model package by path or by name, among those shipped and those imported."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from footfall.errors import NotFoundError
from footfall.local import GENERAL_DETECTOR
from footfall_server.detection.package import MANIFEST_FILE, Package

SHIPPED = Path(__file__).parents[1] / "shipped"


def imported_folder() -> Path:
    return Path(os.environ.get("FOOTFALL_MODELS") or user_cache_path("footfall") / "models")


def installed_folders() -> list[Path]:
    places = SHIPPED, imported_folder()
    return [path.parent for place in places for path in sorted(place.glob(f"[!.]*/{MANIFEST_FILE}"))]


def find_package(name: str) -> Package:
    """`name` is a package's folder, the name of an installed one, or the name that it was imported from."""
    if (Path(name) / MANIFEST_FILE).exists():
        return Package.load(Path(name))
    if name in (GENERAL_DETECTOR, Path(GENERAL_DETECTOR).name):
        return _general_detector()
    for folder in installed_folders():
        if folder.name == Path(name).name:
            package = Package.load(folder)
            if name in (package.name, package.manifest.source):
                return package
    if Path(name).exists():
        raise NotFoundError(f"{name} is not a model package, which is a folder with a {MANIFEST_FILE}")
    raise NotFoundError(f"there is no folder or installed model {name!r}; see `footfall model list`")


def _general_detector() -> Package:
    folder = imported_folder() / Path(GENERAL_DETECTOR).name
    if not (folder / MANIFEST_FILE).exists():
        if not find_spec("transformers"):
            raise NotFoundError(
                f"{GENERAL_DETECTOR} must be converted once, which needs the `models` extra "
                "(pip install '.[models]' in Footfall's folder). Or name a package with --model"
            )
        folder.parent.mkdir(parents=True, exist_ok=True)
        # A process of its own keeps PyTorch out of the server's memory.
        command = [sys.executable, "-P", "-m", "footfall", "model", "import", GENERAL_DETECTOR]
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists() and subprocess.run(command, stdout=sys.stderr, check=False).returncode:
                raise NotFoundError(
                    f"{GENERAL_DETECTOR} could not be fetched and converted; the reason is above"
                )
    return Package.load(folder)
