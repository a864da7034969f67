"""A folder of numbered images. The last number in a name is its frame."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.images import decode, stated_size
from footfall.sources.capture import ALL_FRAMES, Capture
from footfall.sources.rates import sequence_fps
from footfall.wire.frame_sets import Image
from footfall.wire.transport import MAX_FRAME_PIXELS

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}


def numbered_images(folder: Path) -> dict[int, Path]:
    """A folder's images by frame, in order."""
    images: dict[int, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() not in IMAGE_SUFFIXES or path.name.startswith("."):
            continue
        if not (numbers := re.findall(r"[0-9]+", path.stem)):
            raise InputError(f"{path} has no frame number in its name")
        frame = int(numbers[-1])
        if images.setdefault(frame, path) != path:
            raise InputError(f"{images[frame]} and {path.name} are both frame {frame}")
    if not images:
        raise InputError(f"{folder} holds no images")
    return dict(sorted(images.items()))


class ImageFolder:
    def __init__(self, path: Path, fps: float | None = None, frames: FrameRange = ALL_FRAMES) -> None:
        self._images = {frame: image for frame, image in numbered_images(path).items() if frame in frames}
        self.fps = fps or sequence_fps(path)
        self.numbers: Sequence[int] = list(self._images)
        self.count: int | None = len(self._images)

    def __iter__(self) -> Iterator[Capture[Image]]:
        for frame, path in self._images.items():
            data = path.read_bytes()
            size = stated_size(data)
            pixels = None if size and size[0] * size[1] <= MAX_FRAME_PIXELS else decode(data)
            # What cannot be decoded is sent all the same: the server names the fault and counts it.
            yield Capture(frame, frame / self.fps, data if pixels is None else pixels)
