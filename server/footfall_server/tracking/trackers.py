"""The two trackers as Python sees them. One tracker serves one stream, from one thread at a time."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from footfall.errors import InputError
from footfall.results import Tracks
from footfall_server.tracking import inputs, snapshots
from footfall_server.tracking.pairing import pair_heads
from footfall_server.tracking.settings import BOX_PRESETS, FLOOR_PRESETS, Settings
from footfall_server.tracking.step import step

_log = logging.getLogger(__name__)

_NO_EMBEDDINGS = np.empty((0, 0), np.float32)
_NO_HEADS = np.empty((0, 4)), np.empty(0), np.empty(0, np.int64)
_NO_IDS = np.empty(0, np.int64)
_LONGEST_STEP_S = 60.0
_WEAK_FRAMES = 5

Unwatched = Callable[[np.ndarray], ArrayLike]
"""Given the tracks' centres (n, 2), says which of them this frame does not show."""


@dataclass(frozen=True, slots=True, eq=False)
class TrackUpdate(Tracks):
    """The people in one frame. The arrays are the caller's to keep."""

    ended_ids: np.ndarray = field(default_factory=_NO_IDS.copy)
    """Tracks that ended with this frame. Their IDs never come back."""
    rejected: int = 0
    """How many detections were dropped as bad: not finite, beyond ±1e9, or a box without area."""
    warning: str | None = None
    detection_rows: np.ndarray = field(default_factory=_NO_IDS.copy)
    """For each track, the row of its box or position among this frame's detections, or -1."""


class Tracker:
    """What both trackers share."""

    _presets: ClassVar[dict[str, Settings]]

    def __init__(self, preset: str = "default") -> None:
        if preset not in self._presets:
            raise InputError(f"no tracker preset is called {preset!r}; use {' or '.join(self._presets)}")
        self._settings = self._presets[preset]
        self._packed_settings = self._settings.packed()
        self.reset()

    def __len__(self) -> int:
        """How many tracks are held, hidden and unconfirmed ones included."""
        return self._state.held

    @property
    def birth_score(self) -> float:
        """The lowest score that can start a track."""
        return self._settings.birth_score

    def reset(self) -> None:
        """Forget everything. IDs count from 1 again, and time may start anywhere."""
        self._state = snapshots.State()
        self._weak_frames = 0

    def snapshot(self) -> snapshots.Snapshot:
        """The whole state as plain arrays and numbers, fit for `numpy.savez`."""
        return snapshots.save(self._state, self._settings.axes, self._settings.paper)

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Go on exactly as the tracker that took the snapshot would. A bad snapshot changes nothing."""
        self._state = snapshots.load(snapshot, self._settings.axes, self._settings.paper)

    def skip_ids(self, highest_id: int) -> None:
        """Give no newcomer an ID up to this one."""
        self._state.scene["last_id"] = max(highest_id, self._state.scene["last_id"][0])

    def _update(
        self,
        coordinates: np.ndarray,
        scores: np.ndarray,
        time_s: float,
        embeddings: ArrayLike | None,
        unwatched: Unwatched | None,
        heads: tuple[np.ndarray, np.ndarray, np.ndarray] = _NO_HEADS,
    ) -> TrackUpdate:
        state = self._state
        time_s = inputs.later_time(time_s, state.time_s)
        looks = _NO_EMBEDDINGS
        if embeddings is not None:
            looks = inputs.embedding_table(embeddings, len(scores), state.looks.shape[1])
        if unwatched:
            held = state.tracks[: state.held]
            held["unwatched"] = (
                inputs.column("unwatched", unwatched(held["place"][:, :2].copy()), len(held)) != 0
            )
        state.reserve(state.held + len(scores), looks.shape[1])
        elapsed_s = min(time_s - state.time_s, _LONGEST_STEP_S)
        memory = state.tracks, state.looks, state.scene, self._packed_settings
        (*columns, places), ended_ids, rejected, state.held = step(
            *memory, elapsed_s, coordinates, scores, looks, *heads
        )
        state.time_s = time_s
        boxes, positions_m = (places, None) if self._settings.axes == 4 else (None, places)
        warning = self._weak_score_warning() if not state.held and len(scores) > rejected else None
        ids, track_scores, observed, velocities, rows = columns
        return TrackUpdate(
            ids, track_scores, observed, velocities, boxes, positions_m, ended_ids, rejected, warning, rows
        )

    def _weak_score_warning(self) -> str | None:
        """Warn once if frames keep bringing detections and no track has ever started."""
        self._weak_frames += 1
        if self._weak_frames != _WEAK_FRAMES or self._state.scene["last_id"][0]:
            return None
        warning = (
            f"no track has started: every score so far is below {self.birth_score}. "
            f"If people are in view, rescale the scores so that {self.birth_score} separates them from noise."
        )
        _log.warning(warning)
        return warning


class BoxTracker(Tracker):
    """Tracks boxes in one camera's image. The `paper` preset follows DynamicTrack's cascade exactly."""

    _presets = BOX_PRESETS

    def update(
        self,
        boxes_xyxy: ArrayLike,
        scores: ArrayLike,
        time_s: float,
        *,
        embeddings: ArrayLike | None = None,
        heads: ArrayLike | None = None,
        head_scores: ArrayLike | None = None,
        head_owners: ArrayLike | None = None,
        unwatched: Unwatched | None = None,
    ) -> TrackUpdate:
        """Take one frame's boxes (n, 4), captured at `time_s`, which must be later than the last.

        `embeddings` is (n, d) and `heads` (m, 4). Without `head_scores` every head is certain. `head_owners`
        gives the row of each head's body, or -1; without it heads are paired with bodies by position.
        Raises InputError, and changes nothing, if the arguments do not fit together.
        """
        boxes = inputs.table("boxes_xyxy", boxes_xyxy, 4)
        scores = inputs.column("scores", scores, len(boxes))
        if heads is None and head_scores is None and head_owners is None:
            return self._update(boxes, scores, time_s, embeddings, unwatched)
        heads = inputs.table("heads", [] if heads is None else heads, 4)
        if head_scores is None:
            head_scores = np.full(len(heads), scores.max(initial=1.0, where=np.isfinite(scores)))
        head_scores = inputs.column("head_scores", head_scores, len(heads))
        if head_owners is None:
            owners = pair_heads(boxes, heads)
        else:
            owners = inputs.owner_column(head_owners, len(heads), len(boxes))
        return self._update(boxes, scores, time_s, embeddings, unwatched, (heads, head_scores, owners))


class FloorTracker(Tracker):
    """Tracks positions on the floor, in metres. The `paper` preset follows GRACE's BTR exactly."""

    _presets = FLOOR_PRESETS

    def update(
        self,
        positions_m: ArrayLike,
        scores: ArrayLike,
        time_s: float,
        *,
        embeddings: ArrayLike | None = None,
        unwatched: Unwatched | None = None,
    ) -> TrackUpdate:
        """Take one instant's positions (n, 2), captured at `time_s`, which must be later than the last.

        Raises InputError, and changes nothing, if the arguments do not fit together.
        """
        positions = inputs.table("positions_m", positions_m, 2)
        scores = inputs.column("scores", scores, len(positions))
        return self._update(positions, scores, time_s, embeddings, unwatched)


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no frame has to wait for that."""
    BoxTracker().update([], [], 0.0, heads=[])
