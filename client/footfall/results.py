"""What a stream answers. Tracks are columns of arrays; iterate over them for one object a person."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, slots=True)
class Track:
    id: int
    score: float
    observed: bool
    """False when nobody was detected here and the place is a prediction."""
    velocity: tuple[float, float]
    """Pixels a second for a box's centre, metres a second on the floor."""
    box: tuple[float, float, float, float] | None
    """Left, top, right, bottom, in pixels."""
    position_m: tuple[float, float] | None


@dataclass(frozen=True, slots=True, eq=False)
class Tracks:
    """One row a person. A stream fills `boxes` (n, 4) or `positions_m` (n, 2); the other is None."""

    ids: np.ndarray
    scores: np.ndarray
    observed: np.ndarray
    velocities: np.ndarray
    boxes: np.ndarray | None = None
    positions_m: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Track]:
        def rows(column: np.ndarray | None) -> list:
            return [None] * len(self) if column is None else list(map(tuple, column.tolist()))

        scalars = self.ids.tolist(), self.scores.tolist(), self.observed.tolist()
        return map(Track, *scalars, rows(self.velocities), rows(self.boxes), rows(self.positions_m))


@dataclass(frozen=True, slots=True)
class Drop:
    """Why a frame set has no tracks. `reason` is the label of `footfall_drops_total`."""

    reason: str
    message: str


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """The answer to one frame set. Stream name, `epoch` and track ID together never name two people."""

    sequence: int
    time_s: float
    epoch: str
    tracks: Tracks
    ended_ids: tuple[int, ...] = ()
    drop: Drop | None = None
    missing_cameras: tuple[str, ...] = ()
    missing_regions: tuple[tuple[int, int, int, int], ...] = ()
    """Parts of a large frame that were needed and did not come. Tracks there are predicted."""
    windows: int = 0
    """How many windows of a large frame the detector looked at."""
    warnings: tuple[str, ...] = ()
    timings_s: dict[str, float] = field(default_factory=dict)
    """Time in the server: `queue`, `decode`, `detect`, `track` and their `total`."""
