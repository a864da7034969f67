"""A tracker's state as plain arrays and numbers, and the checks that it passes on its way back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from footfall.errors import InputError
from footfall_server.tracking.store import MAX_COORDINATE, SCENE, TRACK

VERSION = 1
_HUGE = 1e60
_MAX_COUNT = 2**62
_RANGES = {
    "size": (1e-12, 1e12),
    "score": (-math.inf, math.inf),
    "top_score": (0.0, math.inf),
    "confidence": (0.0, 1.0),
    "mean_confidence": (0.0, 1.0),
    "place_variance": (0.0, _HUGE),
    "unseen_s": (0.0, _HUGE),
    "shake": (0.0, _HUGE),
    "log_noise": (-10.0, 10.0),
    "log_motion": (-10.0, 10.0),
    "hits": (1, _MAX_COUNT),
    "unwatched": (0, 0),
}

Snapshot = dict[str, np.ndarray | int | float]


def _new_scene() -> np.ndarray:
    scene = np.zeros(1, SCENE)
    scene["extent"] = [MAX_COORDINATE, MAX_COORDINATE, -MAX_COORDINATE, -MAX_COORDINATE]
    return scene


@dataclass(slots=True)
class State:
    tracks: np.ndarray = field(default_factory=lambda: np.zeros(0, TRACK))
    looks: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    """Each track's mean embedding. It and `tracks` have spare rows after the first `held`."""
    scene: np.ndarray = field(default_factory=_new_scene)
    held: int = 0
    time_s: float = -math.inf

    def reserve(self, rows: int, look_width: int) -> None:
        """Make room for so many tracks, and give memory back once a crowd has gone."""
        if rows <= len(self.tracks) <= 8 * rows + 1024 and look_width <= self.looks.shape[1]:
            return
        held, width = self.held, self.looks.shape[1]
        tracks = np.zeros(rows + rows // 2, TRACK)
        looks = np.zeros((len(tracks), max(look_width, width)), np.float32)
        tracks[:held], looks[:held, :width] = self.tracks[:held], self.looks[:held]
        self.tracks, self.looks = tracks, looks


def _columns(prefix: str, records: np.ndarray) -> dict[str, np.ndarray]:
    return {f"{prefix}.{name}": records[name] for name in records.dtype.names or ()}


def save(state: State, axes: int, paper: bool) -> Snapshot:
    arrays = _columns("scene", state.scene) | _columns("tracks", state.tracks[: state.held])
    arrays["looks"] = state.looks[: state.held]
    snapshot: Snapshot = {"version": VERSION, "axes": axes, "paper": int(paper)}
    snapshot["time_s"] = np.array([state.time_s] if math.isfinite(state.time_s) else [])
    return snapshot | {name: array.copy() for name, array in arrays.items()}


def _read(snapshot: Mapping[str, Any], name: str, shape: tuple[int, ...] | None = None) -> np.ndarray:
    try:
        array = np.asarray(snapshot[name])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the snapshot has no array called {name}") from error
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"the snapshot's {name} must hold finite numbers")
    if shape is not None and array.shape != shape and (array.size or math.prod(shape)):
        raise InputError(f"the snapshot's {name} must have the shape {shape}, not {array.shape}")
    return array if shape is None else array.reshape(shape)


def _fill(snapshot: Mapping[str, Any], prefix: str, records: np.ndarray) -> None:
    for name, column in _columns(prefix, records).items():
        values = _read(snapshot, name, column.shape)
        usual = (0, _MAX_COUNT) if column.dtype.kind == "i" else (-_HUGE, _HUGE)
        low, high = _RANGES.get(name.removeprefix(f"{prefix}."), usual)
        if np.any((values < low) | (values > high)):
            raise InputError(f"the snapshot's {name} is out of range")
        column[...] = values


def load(snapshot: Mapping[str, Any], axes: int, paper: bool) -> State:
    if (version := _read(snapshot, "version", ())) != VERSION:
        raise InputError(f"the snapshot has version {version}; this Footfall reads version {VERSION}")
    if _read(snapshot, "axes", ()) != axes or _read(snapshot, "paper", ()) != paper:
        raise InputError("the snapshot comes from another kind of tracker or another preset")
    held = _read(snapshot, "tracks.id").size
    state = State(np.zeros(held, TRACK), held=held)
    _fill(snapshot, "scene", state.scene)
    _fill(snapshot, "tracks", state.tracks)
    looks, times = _read(snapshot, "looks"), _read(snapshot, "time_s")
    state.looks = np.array(looks if looks.ndim == 2 else np.zeros((0, 0)), np.float32, order="C")
    if len(state.looks) != held or state.scene["held"][0] != held or times.shape not in ((0,), (1,)):
        raise InputError("the snapshot's arrays do not agree in length")
    ids = state.tracks["id"][state.tracks["id"] != 0]
    if len(np.unique(ids)) != len(ids) or ids.max(initial=0) > state.scene["last_id"][0]:
        raise InputError("the snapshot would give two people one ID")
    state.time_s = float(times[0]) if len(times) else -math.inf
    return state
