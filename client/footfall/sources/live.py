"""Live cameras, aligned by capture time into frame sets."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count
from typing import Generic, TypeVar

import numpy as np

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.sources.capture import ALL_FRAMES, Capture
from footfall.sources.live_camera import SCHEMES, LiveCamera, label_of
from footfall.sources.rates import ASSUMED_FPS
from footfall.sources.video import upright_pixels

TOLERANCE_S = 0.1
DEADLINE_S = 0.25
SILENT_AFTER_S = 1.5
"""A camera that has sent nothing for so long is not waited for."""
BUFFERED_FRAMES = 12

Frame = TypeVar("Frame")


class Aligner(Generic[Frame]):
    """Frames go in from any thread. Each is given out at most once, and the newest instant comes first."""

    def __init__(self, cameras: list[str], tolerance_s: float, deadline_s: float) -> None:
        self._tolerance_s, self._deadline_s = tolerance_s, deadline_s
        self._frames: dict[str, deque[tuple[float, Frame]]] = {
            name: deque(maxlen=BUFFERED_FRAMES) for name in cameras
        }
        self._heard_at = dict.fromkeys(cameras, time.monotonic())
        self._changed = threading.Condition()
        self._last_s, self._closed = -math.inf, False
        self.unused = 0
        """Frames that were never given out."""

    def put(self, camera: str, time_s: float, frame: Frame) -> None:
        with self._changed:
            self._frames[camera].append((time_s, frame))
            self._heard_at[camera] = time.monotonic()
            self.unused += 1
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()

    def take(self) -> tuple[float, dict[str, Frame]] | None:
        """Waits for a frame, then until the deadline for those of the other cameras. None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._newest_s())
            self._changed.wait_for(lambda: self._closed or self._is_complete(), self._deadline_s)
            if self._closed:
                return None
            newest_s = self._newest_s().values()
            self._last_s = min(time_s for time_s in newest_s if time_s >= max(newest_s) - self._deadline_s)
            chosen = {}
            for camera, frames in self._frames.items():
                gaps_s = [abs(time_s - self._last_s) for time_s, _ in frames]
                if min(gaps_s, default=math.inf) <= self._tolerance_s:
                    for _ in range(gaps_s.index(min(gaps_s)) + 1):
                        chosen[camera] = frames.popleft()[1]
            self.unused -= len(chosen)
            return self._last_s, chosen

    def _newest_s(self) -> dict[str, float]:
        waiting = ((camera, frames[-1][0]) for camera, frames in self._frames.items() if frames)
        return {camera: time_s for camera, time_s in waiting if time_s > self._last_s + 1e-3}

    def _is_complete(self) -> bool:
        ready, now = self._newest_s(), time.monotonic()
        return all(
            camera in ready or now - heard > SILENT_AFTER_S for camera, heard in self._heard_at.items()
        )


class LiveCameras:
    """Times are Unix times by this machine's clock, so the cameras' own clocks do not matter."""

    def __init__(
        self,
        addresses: Mapping[str, str],
        fps: float | None = None,
        frames: FrameRange = ALL_FRAMES,
        tolerance_s: float = TOLERANCE_S,
        deadline_s: float = DEADLINE_S,
    ) -> None:
        """`fps` is the most frame sets to make in a second."""
        for address in addresses.values():
            if "://" in address and address.partition("://")[0] not in SCHEMES:
                raise InputError(f"{label_of(address)}: a camera's address starts with {', '.join(SCHEMES)}")
        self.fps, self._interval_s = fps or ASSUMED_FPS, 1 / fps if fps else 0
        self.count: int | None = None
        self._wanted = frames
        self.aligner: Aligner = Aligner(list(addresses), tolerance_s, deadline_s)
        self._cameras = [
            LiveCamera(name, one, partial(self.aligner.put, name)) for name, one in addresses.items()
        ]

    def __iter__(self) -> Iterator[Capture[dict[str, np.ndarray]]]:
        unix_offset_s, due = time.time() - time.monotonic(), 0.0
        for number in count(1):
            time.sleep(max(0, due - time.monotonic()))
            due = max(due, time.monotonic() - self._interval_s) + self._interval_s
            if number > self._wanted.last or not (taken := self.aligner.take()):
                return
            if number in self._wanted:
                images = {name: upright_pixels(frame) for name, frame in taken[1].items()}
                yield Capture(number, taken[0] + unix_offset_s, images)

    def close(self) -> None:
        self.aligner.close()
        for camera in self._cameras:
            camera.stop()
