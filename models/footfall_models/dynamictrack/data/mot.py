"""MOTChallenge labels, for a folder of numbered images or for a video."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.files import Table, read_table
from footfall.sources.folder import numbered_images
from footfall.sources.video import VideoFile
from footfall_models.dynamictrack.data.labels import LEAST_VISIBLE, Frame, Labels
from footfall_server.scoring.sequence import PEDESTRIAN

TRUTH_FILES = ("gt/gt.txt", "gt.txt")
IMAGE_FOLDER = "img1"
VIDEO_SUFFIXES = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".ts", ".webm"}
VEHICLES_AND_OCCLUDERS = (3, 4, 5, 6, 9, 10, 11)


def truth_file(folder: Path) -> Path | None:
    return next((folder / name for name in TRUTH_FILES if (folder / name).is_file()), None)


def _labels(rows: Table) -> Labels:
    if rows.classes is not None:
        rows = rows[~np.isin(rows.classes, VEHICLES_AND_OCCLUDERS)]
    assert rows.boxes is not None
    counted = np.ones(len(rows), bool)
    if rows.scores is not None:
        counted &= rows.scores != 0
    if rows.classes is not None:
        counted &= rows.classes == PEDESTRIAN
    if rows.visibilities is not None:
        counted &= ~(rows.visibilities < LEAST_VISIBLE)
    heads = np.full_like(rows.boxes, np.nan) if rows.heads is None else rows.heads
    return Labels.of(np.stack([rows.boxes, heads], axis=1), np.column_stack([counted, counted]))


def _images(path: Path, wanted: FrameRange) -> Iterator[tuple[int, Path | np.ndarray]]:
    if path.is_file():
        return ((capture.frame, capture.content) for capture in VideoFile(path, frames=wanted))
    videos = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in VIDEO_SUFFIXES)
    if (path / IMAGE_FOLDER).is_dir() or not videos:
        folder = path / IMAGE_FOLDER if (path / IMAGE_FOLDER).is_dir() else path
        images = numbered_images(folder)
        if 0 in images:
            raise InputError(f"MOTChallenge labels count frames from 1, but {images[0]} is frame 0: renumber")
        return iter(images.items())
    if len(videos) > 1:
        raise InputError(
            f"{path} holds {len(videos)} videos: give the one that the labels are for, such as {videos[0]}"
        )
    return _images(videos[0], wanted)


def read_mot(path: Path, wanted: FrameRange) -> Iterator[Frame]:
    """`path` is a sequence's folder or its video. A frame with no row is unlabelled, not empty."""
    folder = path if path.is_dir() else path.parent
    if not (labels_path := truth_file(folder)):
        raise InputError(f"{path} has no labels: put {' or '.join(TRUTH_FILES)} in {folder}")
    truth = read_table(labels_path)
    if truth.boxes is None:
        raise InputError(f"{labels_path} has no boxes")
    labelled = {number: rows for number, rows in truth.by_frame() if number in wanted}
    for number, image in _images(path, wanted):
        if number in labelled:
            yield Frame(image, _labels(labelled[number]))
