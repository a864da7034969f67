"""Simulated frames with their truth, in the folder layout that `footfall train grace` reads."""

import csv
from collections.abc import Iterable
from pathlib import Path

from footfall_server.simulation.scene import Scene


def write_dataset(folder: Path, scenes: Iterable[Scene], frames_per_scene: int, interval_s: float) -> None:
    """Fill a new folder from scenes of one site, one after another. Frames count from 1; no ID repeats."""
    folder.mkdir(parents=True)
    frame = highest_id = 0
    with (folder / "truth.csv").open("w", newline="", encoding="utf-8") as file:
        truth = csv.writer(file)
        truth.writerow(["frame", "id", "x_m", "y_m"])
        for scene in scenes:
            scene.site.save(folder / "site.toml")
            id_offset = highest_id
            for _ in range(frames_per_scene):
                frame += 1
                scene.advance(interval_s)
                _write_images(folder, scene, frame)
                ids, positions_m = scene.truth()
                ids = ids + id_offset
                truth.writerows([frame, i, *xy] for i, xy in zip(ids, positions_m.round(3), strict=True))
                highest_id = ids.max(initial=highest_id)


def _write_images(folder: Path, scene: Scene, frame: int) -> None:
    for name, jpeg in scene.jpegs().items():
        path = folder / "Image_subsets" / name / f"{frame}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg)
