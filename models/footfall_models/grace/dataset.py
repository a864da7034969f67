"""Labelled frame sets: a site, a folder of numbered images for each camera, and floor positions."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.files import Table, read_table
from footfall.images import read_image
from footfall.progress import console, progress_bar
from footfall.site import Site, import_site
from footfall.sources.cameras import camera_folders
from footfall.sources.folder import numbered_images
from footfall_models.training.split import held_out_indices, spread

SITE_FILE = "site.toml"
TRUTH_FILE = "truth.csv"
ANNOTATIONS_FOLDER = "annotations_positions"


@dataclass(frozen=True, eq=False)
class LabelledFrame:
    number: int
    paths: tuple[Path, ...]
    positions_m: np.ndarray
    ignored_m: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    """Places where a person may be found or missed."""

    def images(self) -> list[np.ndarray]:
        return [read_image(path) for path in self.paths]


def site_of(folder: Path) -> Site:
    return Site.load(folder / SITE_FILE) if (folder / SITE_FILE).exists() else import_site(folder)


def _read_truth(folder: Path, image_numbers: set[int]) -> Table:
    path = folder / TRUTH_FILE if (folder / TRUTH_FILE).exists() else folder / ANNOTATIONS_FOLDER
    if not path.exists():
        raise InputError(f"{folder} has no labels: add {TRUTH_FILE}, with the columns frame,x_m,y_m")
    truth = read_table(path)
    if truth.positions_m is None or not len(truth):
        raise InputError(f"{path} has no floor positions: it needs the columns frame,x_m,y_m")
    if not (finite := np.isfinite(truth.positions_m).all(axis=1)).all():
        raise InputError(f"a position in frame {truth.frames[finite.argmin()]} of {path} is not a number")
    first_label, first_image = int(truth.frame_numbers[0]), min(image_numbers)
    shift = first_image - first_label
    if {first_label, first_image} == {0, 1} and set(truth.frame_numbers + shift) == image_numbers:
        if path.is_file():
            raise InputError(
                f"{path} counts frames from {first_label}, but the images count from {first_image}: "
                "renumber one of them"
            )
        # One release of MultiviewX is numbered so.
        truth = replace(truth, frames=truth.frames + shift, listed_frames=truth.frame_numbers + shift)
    return truth


def _people(rows: Table) -> tuple[np.ndarray, np.ndarray]:
    """Those who count, and those to ignore."""
    assert rows.positions_m is not None
    counted = np.ones(len(rows), bool) if rows.scores is None else rows.scores != 0
    return np.unique(rows.positions_m[counted], axis=0), rows.positions_m[~counted]


@dataclass(frozen=True, eq=False)
class FloorDataset:
    site: Site
    frames: tuple[LabelledFrame, ...]

    @classmethod
    def read(cls, folder: Path, site: Site, wanted: FrameRange) -> Self:
        """The frames that have both labels and images. A frame with no row is unlabelled, not empty."""
        if not (folders := camera_folders(folder, site.camera_names)):
            raise InputError(
                f"{folder} needs a folder of images for each camera: {', '.join(site.camera_names)}"
            )
        images = {path: numbered_images(path) for path in folders}
        numbers = set[int]().union(*images.values())
        frames = []
        for number, rows in _read_truth(folder, numbers).by_frame():
            if number not in wanted or number not in numbers:
                continue
            if lacking := [path for path, paths in images.items() if number not in paths]:
                raise InputError(f"frame {number} has no image in {lacking[0]}")
            frames.append(
                LabelledFrame(number, tuple(paths[number] for paths in images.values()), *_people(rows))
            )
        if len(frames) < 2:
            raise InputError(
                f"{len(frames)} of the frames {wanted} in {folder} have both labels and images; "
                "training needs at least 2, and does well from a few hundred"
            )
        inside = np.concatenate([site.floor.contains(frame.positions_m) for frame in frames])
        if inside.sum() <= len(inside) / 2:
            raise InputError(
                f"only {inside.sum()} of the {len(inside)} labelled positions lie on the site's floor "
                f"({site.floor}): are they in metres, on the site's axes?"
            )
        if not inside.all():
            console.print(f"Leaving out {(~inside).sum()} labelled positions that lie off the site's floor.")
        return cls(
            site,
            tuple(replace(f, positions_m=f.positions_m[site.floor.contains(f.positions_m)]) for f in frames),
        )

    def check_images(self) -> None:
        """Find a broken image now, not hours into the training."""
        with progress_bar() as bar:
            task = bar.add_task("Checking images", total=len(self.frames), note="")
            for frame in self.frames:
                for camera, path, image in zip(self.site.cameras, frame.paths, frame.images(), strict=True):
                    try:
                        camera.resized(image.shape[1], image.shape[0])
                    except InputError as error:
                        raise InputError(f"{path}: {error}") from None
                bar.advance(task)

    def split(self) -> tuple[Self, Self]:
        """Frames to train on, and frames held out."""
        held = held_out_indices(len(self.frames))
        kept = tuple(frame for index, frame in enumerate(self.frames) if index not in held)
        return replace(self, frames=kept), replace(self, frames=tuple(self.frames[i] for i in sorted(held)))

    def spread(self, count: int) -> list[LabelledFrame]:
        return spread(self.frames, count)

    def digest(self) -> str:
        """Changes with the frames and their labels."""
        labels = [(frame.number, frame.positions_m.round(3).tolist()) for frame in self.frames]
        return hashlib.sha256(repr(labels).encode()).hexdigest()[:16]
