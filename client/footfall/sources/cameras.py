"""Several recordings as the cameras of one site."""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat
from pathlib import Path

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.site import Site
from footfall.sources.capture import Capture, Source
from footfall.sources.folder import ImageFolder
from footfall.sources.video import VideoFile
from footfall.wire.frame_sets import Image


class Cameras:
    """Frames with one number make a frame set; a camera that lacks the number is missing from it."""

    def __init__(self, recordings: dict[str, Source[Image]]) -> None:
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

    def __iter__(self) -> Iterator[Capture[dict[str, Image]]]:
        named = (zip(repeat(name), recording) for name, recording in self._recordings.items())
        merged = heapq.merge(*named, key=lambda pair: pair[1].frame)
        for frame, group in groupby(merged, key=lambda pair: pair[1].frame):
            captures = dict(group)
            time_s = next(iter(captures.values())).time_s
            yield Capture(frame, time_s, {name: capture.content for name, capture in captures.items()})


def open_cameras(
    paths: Sequence[Path], site: Site | None, used: Site | None, fps: float | None, frames: FrameRange
) -> Cameras:
    """`paths` are the recordings of `site`, or of only its `used` cameras. Without a site there is one."""
    names = used.camera_names if used else ("",)
    if site and len(paths) == 1:
        paths = camera_folders(paths[0], names) or paths
    if site and len(paths) == len(site.cameras):
        paths = [path for name, path in zip(site.camera_names, paths, strict=True) if name in names]
    if len(paths) != len(names):
        wanted = f"the cameras are {', '.join(names)}" if site else "a box detector takes one camera"
        raise InputError(
            f"got {len(paths)} SOURCE, but {wanted}. "
            + ("Give one for each, or name some with --cameras" if site else "Several need a floor --model")
        )
    recordings = ((ImageFolder if path.is_dir() else VideoFile)(path, fps, frames) for path in paths)
    return Cameras(dict(zip(names, recordings, strict=True)))


def camera_folders(folder: Path, cameras: Sequence[str]) -> list[Path] | None:
    """The subfolders named after `cameras`, if `folder` is a whole site's recording or a public data set."""
    for parent in (folder, folder / "Image_subsets"):
        if all((parent / camera).is_dir() for camera in cameras):
            return [parent / camera for camera in cameras]
    return None
