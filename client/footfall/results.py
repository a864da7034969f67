"""What a stream answers. Tracks are columns of arrays; iterate over them for one object a person."""

from collections.abc import Iterator, Mapping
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
    view_boxes: dict[str, tuple[float, float, float, float]]
    """Of a floor track: its box in each camera that has it in view."""


@dataclass(frozen=True, slots=True, eq=False)
class Tracks:
    """One row a person. A stream fills `boxes` (n, 4) or `positions_m` (n, 2); the other is None."""

    ids: np.ndarray
    scores: np.ndarray
    observed: np.ndarray
    velocities: np.ndarray
    boxes: np.ndarray | None = None
    positions_m: np.ndarray | None = None
    view_boxes: Mapping[str, np.ndarray] = field(default_factory=dict, kw_only=True)
    """Of floor tracks: (n, 4) for each camera, with NaN where a track is out of its view."""

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Track]:
        def rows(column: np.ndarray | None) -> list:
            return [None] * len(self) if column is None else list(map(tuple, column.tolist()))

        scalars = self.ids.tolist(), self.scores.tolist(), self.observed.tolist()
        views: list[dict] = [{} for _ in range(len(self))]
        for camera, boxes in self.view_boxes.items():
            for row in np.flatnonzero(~np.isnan(boxes[:, 0])).tolist():
                views[row][camera] = tuple(boxes[row].tolist())
        return map(Track, *scalars, rows(self.velocities), rows(self.boxes), rows(self.positions_m), views)


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    """`enter` or `exit` of a zone; `forward` or `backward` over a line."""
    name: str
    track_id: int
    dwell_s: float = 0.0
    """Of an exit: the time spent in the zone."""


@dataclass(frozen=True, slots=True)
class ZoneCount:
    """Totals run from the start of the epoch."""

    dwell_s: dict[int, float]
    """By track ID, how long each person in the zone has been there."""
    entries: int
    exits: int
    total_dwell_s: float
    """Of those who have left."""

    @property
    def occupancy(self) -> int:
        return len(self.dwell_s)


@dataclass(frozen=True, slots=True)
class LineCount:
    forward: int
    backward: int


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
    events: tuple[Event, ...] = ()
    zones: dict[str, ZoneCount] = field(default_factory=dict)
    lines: dict[str, LineCount] = field(default_factory=dict)
    disagreements_m: dict[str, float] = field(default_factory=dict)
    """Of fused views: how far each camera's people have lately stood from where the others put them."""
    suspect_cameras: tuple[str, ...] = ()
    """Those that seem to have been knocked."""
    skipped: int = 0
    """For a watcher: how many results before this one it was too slow for."""
