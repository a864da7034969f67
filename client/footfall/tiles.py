"""Frames too large to send whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from footfall.images import Region, Size, resize

OVERVIEW_SIDE_PX = 2048


@runtime_checkable
class LargeFrame(Protocol):
    """A frame that can give any part of itself. The SDK cuts only the parts that the server asks for."""

    @property
    def size(self) -> Size: ...

    def cut(self, region: Region, size: Size, /) -> np.ndarray:
        """The pixels of `region`, resized to `size`, in the stream's channel order."""


@dataclass(frozen=True, eq=False)
class ArrayFrame:
    pixels: np.ndarray

    @property
    def size(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]

    def cut(self, region: Region, size: Size, /) -> np.ndarray:
        left, top, right, bottom = region
        return resize(self.pixels[top:bottom, left:right], size)


@dataclass(frozen=True, eq=False)
class Tile:
    image: np.ndarray | bytes
    region: Region
    """The part of the frame that it shows. The image may be smaller: that is its scale."""


@dataclass(frozen=True, eq=False)
class TiledFrame:
    """A frame that is already in tiles, as a camera array gives it: any sizes, overlaps and order."""

    size: Size
    tiles: Iterable[Tile]
    overview: np.ndarray | bytes | None = None
    """The whole frame, small. With it, the server looks at once where something has moved."""


def overview_of(frame: LargeFrame) -> np.ndarray:
    width, height = frame.size
    shrink = max(4.0, max(width, height) / OVERVIEW_SIDE_PX)
    return frame.cut((0, 0, width, height), (max(1, round(width / shrink)), max(1, round(height / shrink))))
