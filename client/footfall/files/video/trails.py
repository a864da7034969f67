"""Where each person has just been."""

from collections import deque

import numpy as np

from footfall.files.video.drawing import MOST_LABELS, colour_of, fixed_point, lines

_LENGTH_S = 2.5
_STEP_S = 0.15


class Trails:
    """After `update`, `points` holds the trails of the people present, one after the other, oldest first."""

    def __init__(self) -> None:
        self._past: deque[tuple[float, np.ndarray, np.ndarray]] = deque()
        self._ids = np.empty(0, np.int64)
        self.points = np.empty((0, 2))

    def update(self, time_s: float, ids: np.ndarray, points: np.ndarray) -> None:
        while self._past and not 0 <= time_s - self._past[0][0] <= _LENGTH_S:
            self._past.popleft()
        now = time_s, ids, points
        _, all_ids, all_points = zip(*self._past, now, strict=True)
        owners = np.concatenate(all_ids)
        order = np.argsort(owners, kind="stable")
        order = order[np.isin(owners[order], ids)]
        self._ids, self.points = owners[order], np.concatenate(all_points)[order]
        if not self._past or time_s - self._past[-1][0] >= _STEP_S:
            self._past.append(now)

    def draw(
        self, image: np.ndarray, pixels: np.ndarray, *, valid: np.ndarray | None = None, tapered: bool = False
    ) -> None:
        """`pixels` are `points` in this image. A tapered trail is thicker at its new end."""
        keep = slice(None) if valid is None else valid
        path = fixed_point(pixels[keep])
        ids, starts, counts = np.unique(self._ids[keep], return_index=True, return_counts=True)
        for track_id, start, count in zip(ids.tolist(), starts.tolist(), counts.tolist(), strict=True):
            trail = path[start : start + count]
            lines(image, [trail], colour_of(track_id))
            if tapered and len(ids) <= MOST_LABELS:
                lines(image, [trail[count // 2 :]], colour_of(track_id), 2)
