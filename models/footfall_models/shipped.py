"""Rebuilds the package that ships with the server: `python -m footfall_models.shipped`."""

import shutil
import tempfile
from pathlib import Path

from footfall.commands.options import FrameRange
from footfall_models.commands.summary import print_summary
from footfall_models.grace.dataset import FloorDataset, site_of
from footfall_models.grace.train import train
from footfall_server.detection.catalog import SHIPPED
from footfall_server.detection.package import Package
from footfall_server.simulation import plaza_scene, write_dataset

SCENES, FRAMES_A_SCENE, INTERVAL_S = 50, 12, 2.0


def ship(trained: Package) -> Package:
    """Without fp16, for size: on a GPU this small a network is fast enough in fp32."""
    changes = {
        "precisions": tuple(name for name in trained.manifest.precisions if name != "fp16"),
        "licence": "Apache-2.0",
        "training_data": f"{SCENES} simulated scenes. It knows only simulated people, and only this rig.",
    }
    package = Package(SHIPPED / "plaza", trained.manifest.model_copy(update=changes))
    package.folder.mkdir(parents=True, exist_ok=True)
    for precision in package.manifest.precisions:
        shutil.copyfile(trained.graph(precision), package.graph(precision))
    package.save()
    return package


def rebuild(work: Path) -> Package:
    frames = work / "frames"
    write_dataset(frames, map(plaza_scene, range(SCENES)), FRAMES_A_SCENE, INTERVAL_S)
    dataset = FloorDataset.read(frames, site_of(frames), FrameRange())
    return ship(train(dataset, work / "run", "tiny"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_summary(rebuild(Path(scratch)))
