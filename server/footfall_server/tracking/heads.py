"""Each track learns where its head sits, so that the head alone can carry the body's box along."""

import math

import numpy as np

from footfall_server.tracking import motion
from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.store import LOG_HEIGHT, LOG_WIDTH, NONE, X, Y

_MIN_LEARNING_RATE = 0.15
_SIZE_VARIANCE = 0.15**2


@kernel
def link(bodies: np.ndarray, heads: np.ndarray, owners: np.ndarray, body_rows: int) -> None:
    """Make partners of heads and their owners. A head whose body was dropped is a lone head."""
    kept = np.full(body_rows, NONE, np.int32)
    for index in range(len(bodies)):
        kept[bodies[index].row] = index
    for index in range(len(heads)):
        owner = owners[heads[index].row]
        if owner != NONE and kept[owner] != NONE:
            heads[index].partner = kept[owner]
            bodies[kept[owner]].partner = index


@kernel
def _head_place(track: Record, axis: int) -> float:
    return track.place[axis] + track.head[axis] * (track.size if axis < LOG_WIDTH else 1.0)


@kernel
def remember(track: Record, head: Record) -> None:
    track.head_hits += 1
    rate = max(1.0 / track.head_hits, _MIN_LEARNING_RATE)
    for axis in range(4):
        error = head.place[axis] - _head_place(track, axis)
        track.head[axis] += rate * error / (track.size if axis < LOG_WIDTH else 1.0)


@kernel
def expect(tracks: np.ndarray, expectations: np.ndarray, settings: Record) -> None:
    """Turn the unmatched tracks' expectations of a body into expectations of a head."""
    for row in range(len(tracks)):
        track, expected = tracks[row], expectations[row]
        if track.head_hits == 0 or track.id == 0:
            expected.gain = -math.inf
            continue
        for axis in range(4):
            expected.place[axis] = _head_place(track, axis)
        expected.variance[LOG_WIDTH] = expected.variance[LOG_HEIGHT] = _SIZE_VARIANCE
        expected.size = math.exp(expected.place[LOG_HEIGHT])
        expected.gain += settings.head_gain


@kernel
def carry(track: Record, head: Record, settings: Record) -> None:
    """Move a track to where its head says that it is."""
    for axis in (X, Y):
        error = head.place[axis] - _head_place(track, axis)
        motion.correct(track, axis, error, (settings.head_noise * track.size) ** 2, settings)
    growth = head.place[LOG_HEIGHT] - _head_place(track, LOG_HEIGHT)
    for axis in (LOG_WIDTH, LOG_HEIGHT):
        motion.correct(track, axis, growth, 4.0 * _SIZE_VARIANCE, settings)
    motion.resize(track)
