"""Rebuilds a package that ships with the server: `python -m footfall_models.shipped plaza|crowd`."""

import shutil
import tempfile
from pathlib import Path
from typing import Literal

import typer

from footfall.commands.options import FrameRange
from footfall_models.commands.summary import print_summary
from footfall_models.dynamictrack import train as dynamictrack
from footfall_models.dynamictrack.data.formats import SIMULATOR, opened
from footfall_models.grace import train as grace
from footfall_models.grace.dataset import FloorDataset, site_of
from footfall_server.detection.catalog import SHIPPED
from footfall_server.detection.package import Package
from footfall_server.simulation import plaza_scene, write_dataset

SCENES, FRAMES_A_SCENE, INTERVAL_S = 50, 12, 2.0
CROWD_STEPS = 8000


def ship(trained: Package, name: str, training_data: str) -> Package:
    """Without fp16, for size: on a GPU this small a network is fast enough in fp32."""
    changes = {
        "precisions": tuple(name for name in trained.manifest.precisions if name != "fp16"),
        "licence": "Apache-2.0",
        "training_data": training_data,
    }
    package = Package(SHIPPED / name, trained.manifest.model_copy(update=changes))
    package.folder.mkdir(parents=True, exist_ok=True)
    for precision in package.manifest.precisions:
        shutil.copyfile(trained.graph(precision), package.graph(precision))
    package.save()
    return package


def plaza(work: Path) -> Package:
    frames = work / "frames"
    write_dataset(frames, map(plaza_scene, range(SCENES)), FRAMES_A_SCENE, INTERVAL_S)
    dataset = FloorDataset.read(frames, site_of(frames), FrameRange())
    data = f"{SCENES} simulated scenes. It knows only simulated people, and only this rig."
    return ship(grace.train(dataset, work / "run", "tiny"), "plaza", data)


def crowd(work: Path) -> Package:
    with opened(SIMULATOR, FrameRange()) as pictures:
        trained = dynamictrack.train(pictures, work / "run", steps=CROWD_STEPS)
    return ship(trained, "crowd", "Cuts of simulated gigapixel scenes. It knows only simulated people.")


def main(name: Literal["plaza", "crowd"]) -> None:
    with tempfile.TemporaryDirectory() as work:
        print_summary({"plaza": plaza, "crowd": crowd}[name](Path(work)))


if __name__ == "__main__":
    typer.run(main)
