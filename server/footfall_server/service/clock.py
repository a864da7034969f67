"""A stream's capture times, made into a clock that only runs forwards."""

import numpy as np

from footfall.errors import DroppedError, InputError

MAX_LEAP_S = 3600
MAX_TIME_US = 10**18
STAMPS_TO_TRUST_A_LEAP = 2
STAMPS_TO_TRUST_A_STEP_BACK = 5


class StreamClock:
    """One stray stamp costs one frame set. If the next ones agree with it, the clock has changed."""

    def __init__(self) -> None:
        self.last_us: int | None = None
        self._offset_us = 0
        self._strays: list[int] = []

    def advance(self, time_us: int) -> float:
        """The tracker's time in seconds, or a DroppedError."""
        if abs(time_us) > MAX_TIME_US or abs(self._offset_us) > 2 * MAX_TIME_US:
            raise DroppedError(f"capture time is out of range: {time_us / 1e6} s", "bad_time")
        if self.last_us is None:
            self._offset_us = -time_us
        elif not _follows(self.last_us, time_us):
            self._note_stray(self.last_us, time_us)
        self._strays.clear()
        self.last_us = time_us
        return (time_us + self._offset_us) / 1e6

    def save(self) -> list[int]:
        return [self._offset_us] if self.last_us is None else [self._offset_us, self.last_us, *self._strays]

    def restore(self, saved: np.ndarray) -> None:
        if saved.dtype != np.int64 or saved.ndim != 1 or not 0 < len(saved) < 2 + STAMPS_TO_TRUST_A_STEP_BACK:
            raise InputError("the checkpoint's clock is malformed")
        self._offset_us, *stamps = saved.tolist()
        self.last_us, *self._strays = stamps or [None]
        if max(map(abs, saved.tolist())) > 4 * MAX_TIME_US or self._offset_us + (self.last_us or 0) < 0:
            raise InputError("the checkpoint's clock is out of range")

    def _note_stray(self, last_us: int, time_us: int) -> None:
        leap = time_us > last_us
        if self._strays and not (time_us > self._strays[-1] and leap == (self._strays[-1] > last_us)):
            self._strays.clear()
        self._strays.append(time_us)
        if len(self._strays) < (STAMPS_TO_TRUST_A_LEAP if leap else STAMPS_TO_TRUST_A_STEP_BACK):
            fault = f"leaps more than {MAX_LEAP_S} s ahead" if leap else "runs backwards or stands still"
            raise DroppedError(f"capture time {fault}: {time_us / 1e6} s after {last_us / 1e6} s", "bad_time")
        if not leap:
            # Carry on as if the first stray had come one frame after the last good stamp.
            self._offset_us += last_us - self._strays[0] + (self._strays[1] - self._strays[0])


def _follows(earlier_us: int, later_us: int) -> bool:
    return 0 < later_us - earlier_us <= MAX_LEAP_S * 1_000_000
