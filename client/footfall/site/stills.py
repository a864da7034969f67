"""One picture from each camera, out of whatever the user has."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from footfall.errors import InputError
from footfall.images import read_image
from footfall.sources.cameras import camera_folders
from footfall.sources.folder import IMAGE_SUFFIXES, numbered_images
from footfall.sources.video import VideoFile


def first_images(sources: Sequence[Path], cameras: Sequence[str]) -> dict[str, np.ndarray]:
    if len(sources) == 1:
        sources = camera_folders(sources[0], cameras) or sources
    if len(sources) != len(cameras):
        raise InputError(
            f"got {len(sources)} SOURCE, but the cameras are {', '.join(cameras)}. Give one for each"
        )
    return dict(zip(cameras, map(_first_image, sources), strict=True))


def _first_image(source: Path) -> np.ndarray:
    if source.is_dir():
        return read_image(next(iter(numbered_images(source).values())))
    if source.suffix.lower() in IMAGE_SUFFIXES:
        return read_image(source)
    for capture in VideoFile(source):
        return capture.content
    raise InputError(f"{source} has no frame that can be decoded")
