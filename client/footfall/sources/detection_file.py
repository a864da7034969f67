"""A file of ready detections."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from footfall.commands.options import FrameRange
from footfall.detections import BoxDetections, Detections, FloorDetections
from footfall.errors import InputError
from footfall.files import Table, read_table
from footfall.sources.capture import ALL_FRAMES, Capture
from footfall.sources.rates import ASSUMED_FPS, sequence_fps

UNSTATED_SCORE = 0.9
# No track outlives this many, so a longer gap needs no more of them.
MAX_EMPTY_FRAMES = 1000


class DetectionFile:
    def __init__(
        self, path: Path, fps: float | None = None, frames: FrameRange = ALL_FRAMES, grid: str | None = None
    ) -> None:
        table = self._table = read_table(path, grid=grid)
        if not len(table):
            raise InputError(f"{path} holds no detections")
        numbers = table.frame_numbers if table.listed_frames is not None else _with_empty_frames(table.frames)
        stated, first_rows = np.unique(table.frames, return_index=True)
        if fps is None and table.times_s is not None:
            numbers = numbers[(numbers >= stated[0]) & (numbers <= stated[-1])]
            times_s = np.interp(numbers, stated, table.times_s[first_rows])
            self.fps = float(np.ptp(numbers) / np.ptp(times_s)) if np.ptp(times_s) > 0 else ASSUMED_FPS
        else:
            self.fps = fps or sequence_fps(path.parent)
            times_s = numbers / self.fps
        wanted = (numbers >= frames.first) & (numbers <= frames.last)
        self._frames, self._times_s = numbers[wanted], times_s[wanted]
        self.count: int | None = len(self._frames)

    def __iter__(self) -> Iterator[Capture[Detections]]:
        for (frame, rows), time_s in zip(
            self._table.by_frame(self._frames), self._times_s.tolist(), strict=True
        ):
            yield Capture(frame, time_s, _detections(rows))


def _with_empty_frames(frames: np.ndarray) -> np.ndarray:
    """A frame with nobody in it has no row. Put those back, at the file's usual step."""
    stated = np.unique(frames)
    gaps = np.diff(stated)
    if not len(gaps):
        return stated
    step = np.sort(gaps)[(len(gaps) - 1) // 2]
    lengths = np.append(np.clip(gaps // step, 1, MAX_EMPTY_FRAMES), 1)
    within = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return np.repeat(stated, lengths) + within * step


def _detections(rows: Table) -> Detections:
    scores = np.full(len(rows), UNSTATED_SCORE) if rows.scores is None else rows.scores
    if rows.boxes is None:
        assert rows.positions_m is not None
        return FloorDetections(rows.positions_m, scores, rows.embeddings)
    if rows.heads is None:
        return BoxDetections(rows.boxes, scores, rows.embeddings)
    head = ~np.isnan(rows.heads).all(axis=1)
    body = ~(head & np.isnan(rows.boxes).all(axis=1))
    # Where no row joins a head to a body, the tracker pairs them by position.
    owners = np.where(body, np.cumsum(body) - 1, -1)[head] if (head & body).any() else None
    embeddings = None if rows.embeddings is None else rows.embeddings[body]
    return BoxDetections(rows.boxes[body], scores[body], embeddings, rows.heads[head], scores[head], owners)
