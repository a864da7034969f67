"""What every source yields."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from footfall.commands.options import FrameRange

T = TypeVar("T", covariant=True)

ALL_FRAMES = FrameRange()


@dataclass(frozen=True, eq=False)
class Capture(Generic[T]):
    frame: int
    time_s: float
    content: T


class Source(Protocol[T]):
    fps: float
    count: int | None
    """How many captures to expect, if that is known."""

    def __iter__(self) -> Iterator[Capture[T]]: ...


class RealTime(Generic[T]):
    """A recording played at the pace of a camera."""

    def __init__(self, source: Source[T]) -> None:
        self._source = source
        self.fps, self.count = source.fps, source.count

    def __iter__(self) -> Iterator[Capture[T]]:
        lead_s = None
        for capture in self._source:
            lead_s = capture.time_s - time.monotonic() if lead_s is None else lead_s
            time.sleep(max(0.0, capture.time_s - lead_s - time.monotonic()))
            yield capture
