"""Frames as image files that are quick to decode: training reads a few at every step."""

import hashlib
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.images import Size, encode_jpeg, read_image, resize, size_of
from footfall.progress import progress_bar
from footfall.sources.capture import ALL_FRAMES
from footfall_models.dynamictrack.data.labels import BODY, HEAD, Frame, Labels
from footfall_models.training.split import held_out_indices

MOST_WHOLE_PIXELS = 4096 * 4096
PIECE_PX = 768
ASPECT_TOLERANCE = 0.02


@dataclass(frozen=True, eq=False)
class Picture:
    path: Path
    size: Size
    labels: Labels
    at_scale: bool


def stored(image: np.ndarray, path: Path) -> Path:
    path.write_bytes(encode_jpeg(image, 95))
    return path


def _pieces(image: np.ndarray, labels: Labels) -> Iterator[tuple[np.ndarray, Labels]]:
    """The windows with people in them, at scales 1, 1/2, 1/4 and so on."""
    while min(size := size_of(image)) >= 2:
        for top, left in itertools.product(range(0, size[1], PIECE_PX), range(0, size[0], PIECE_PX)):
            piece, moved = image[top : top + PIECE_PX, left : left + PIECE_PX], labels.moved(1, (-left, -top))
            if moved.taught(size_of(piece)).counted.any():
                yield piece, moved.within(size_of(piece))
        if max(size) <= PIECE_PX:
            return
        image = resize(image, (size[0] // 2, size[1] // 2))
        labels = labels.moved(np.divide(size_of(image), size))


def _pictures(frame: Frame, new_paths: Iterator[Path]) -> list[Picture]:
    """Every image is decoded here, to find a broken one now and not hours into the training."""
    image = read_image(frame.image) if isinstance(frame.image, Path) else frame.image
    size, labels = size_of(image), frame.labels
    if frame.size:
        scale = np.divide(size, frame.size)
        if abs(math.log(scale[0] / scale[1])) > ASPECT_TOLERANCE:
            raise InputError(
                "{} is {}×{}, but its labels are for {}×{}".format(frame.image, *size, *frame.size)
            )
        labels = labels.moved(scale)
    if math.prod(size) > MOST_WHOLE_PIXELS:
        return [
            Picture(stored(piece, next(new_paths)), size_of(piece), part, at_scale=True)
            for piece, part in _pieces(image, labels)
        ]
    path = frame.image if isinstance(frame.image, Path) else stored(image, next(new_paths))
    return [Picture(path, size, labels, frame.at_scale)]


@dataclass(frozen=True, eq=False)
class Pictures:
    training: list[Picture]
    held_out: list[Picture]
    name: str = ""
    frames: FrameRange = ALL_FRAMES

    @classmethod
    def prepare(cls, frames: Iterable[Frame], scratch: Path) -> Self:
        """`scratch` receives the frames that are not files, and the pieces of those that are huge."""
        new_paths = (scratch / f"{number}.jpg" for number in itertools.count())
        with progress_bar() as bar:
            task = bar.add_task("Reading images", total=None, note="")
            groups = [
                group for frame in bar.track(frames, task_id=task) if (group := _pictures(frame, new_paths))
            ]
        held = held_out_indices(len(groups))
        pictures = cls(
            [picture for index, group in enumerate(groups) if index not in held for picture in group],
            [picture for index, group in enumerate(groups) if index in held for picture in group],
        )
        if not any(p.labels.within(p.size).counted[:, BODY].any() for p in pictures.training):
            raise InputError(
                f"{len(groups)} labelled frames leave no person to train on: check --frames, and that the "
                "boxes are in pixels. Training needs at least 2 frames, and does well from a few hundred"
            )
        return pictures

    @property
    def have_heads(self) -> bool:
        return any(picture.labels.counted[:, HEAD].any() for picture in self.training)

    def digest(self) -> str:
        """Changes with the frames and their labels."""
        digest = hashlib.sha256()
        for picture in self.training + self.held_out:
            digest.update(np.nan_to_num(picture.labels.boxes).round().astype(np.int64).tobytes())
            digest.update(picture.labels.counted.tobytes())
        return digest.hexdigest()[:16]
