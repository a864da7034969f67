"""Several recordings as the cameras of one site."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from pathlib import Path
from typing import TypeVar

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.site import Site
from footfall.sources.capture import Capture
from footfall.sources.folder import ImageFolder
from footfall.sources.video import VideoFile
from footfall.wire.frame_sets import Image

T = TypeVar("T")


class Cameras:
    """Frames with one number make a frame set; a camera that lacks the number is missing from it."""

    def __init__(self, recordings: dict[str, ImageFolder | VideoFile]) -> None:
        self._recordings = recordings
        rates = [recording.fps for recording in recordings.values()]
        if not math.isclose(min(rates), max(rates), rel_tol=0.0005):
            raise InputError(
                f"the cameras' frame rates differ ({', '.join(f'{rate:g}' for rate in rates)}), so equal "
                "frame numbers are not equal times. Convert them to one rate, or pass --fps if the "
                "headers are wrong"
            )
        self.fps = rates[0]
        self.count = max(recording.count or 0 for recording in recordings.values()) or None

    @property
    def numbers(self) -> list[int]:
        """The frames that every camera is expected to have."""
        return sorted(set.intersection(*(set(one.numbers) for one in self._recordings.values())))

    def __iter__(self) -> Iterator[Capture[dict[str, Image]]]:
        named = (zip(repeat(name), recording) for name, recording in self._recordings.items())
        merged = heapq.merge(*named, key=lambda pair: pair[1].frame)
        for frame, group in groupby(merged, key=lambda pair: pair[1].frame):
            captures = dict(group)
            time_s = next(iter(captures.values())).time_s
            yield Capture(frame, time_s, {name: capture.content for name, capture in captures.items()})


def by_camera(sources: Sequence[T], site: Site | None, used: Site | None) -> dict[str, T]:
    """`sources` are those of `site`, or of only its `used` cameras. Without a site there is one."""
    names = used.camera_names if used else ("",)
    if site and len(sources) == len(site.cameras):
        sources = [source for name, source in zip(site.camera_names, sources, strict=True) if name in names]
    if len(sources) != len(names):
        if not site:
            raise InputError(f"got {len(sources)} SOURCE, but several cameras need a calibrated --site")
        raise InputError(
            f"got {len(sources)} SOURCE, but the cameras are {', '.join(names)}. "
            "Give one for each, or name some with --cameras"
        )
    return dict(zip(names, sources, strict=True))


def open_cameras(
    paths: Sequence[Path], site: Site | None, used: Site | None, fps: float | None, frames: FrameRange
) -> Cameras:
    if used and len(paths) == 1:
        paths = camera_folders(paths[0], used.camera_names) or paths
    return Cameras(
        {
            name: ImageFolder(path, fps, frames) if path.is_dir() else VideoFile(path, fps, frames)
            for name, path in by_camera(paths, site, used).items()
        }
    )


def camera_folders(folder: Path, cameras: Sequence[str]) -> list[Path] | None:
    """The subfolders named after `cameras`, if `folder` is a whole site's recording or a public data set."""
    for parent in (folder, folder / "Image_subsets"):
        if all((parent / camera).is_dir() for camera in cameras):
            return [parent / camera for camera in cameras]
    return None
