"""The shift that all boxes share when the camera pans or shakes, found from the boxes alone."""

import math

import numpy as np

from footfall_server.tracking import grid
from footfall_server.tracking.association import Sightings, squared_error
from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.store import LOG_HEIGHT, LOG_WIDTH, NONE, X, Y

_MIN_ANCHORS = 3
_MAX_VOTERS = 24
_VOTES_EACH = 8
_VOTE_GAIN = 4.5
_JOLT_REACH = 4.0
_VOTE = np.dtype([(name, float) for name in ("x", "y", "precision_x", "precision_y", "gain")])


@kernel
def _is_anchor(track: Record) -> bool:
    return track.id != 0 and track.missed_frames == 0 and not track.unwatched


@kernel
def move(tracks: np.ndarray, axis: int, shift: float, variance: float) -> None:
    for row in range(len(tracks)):
        tracks[row].place[axis] += shift
        tracks[row].place_variance[axis] += variance


@kernel
def pan(tracks: np.ndarray, elapsed_s: float, scene: Record, settings: Record) -> tuple[float, float]:
    """Carry the tracks along with the camera, and return the variance of that guess in x and y."""
    anchors, size = 0, 0.0
    for row in range(len(tracks)):
        if _is_anchor(tracks[row]):
            anchors += 1
            size += 1.0 / tracks[row].size
    for axis in range(2):
        scene.pan[axis] *= math.exp(-elapsed_s / settings.pan_momentum_s)
        move(tracks, axis, scene.pan[axis] * elapsed_s, 0.0)
    if anchors < _MIN_ANCHORS:
        return 0.0, 0.0
    least = (settings.shake * anchors / size) ** 2
    return (scene.shake[X] + least) * elapsed_s**2, (scene.shake[Y] + least) * elapsed_s**2


@kernel
def is_lost(tracks: np.ndarray, bodies: np.ndarray, noise: np.ndarray, shake: tuple[float, float]) -> bool:
    """Whether so few matches agree on one shift that the whole view may have jumped."""
    shift = fit_shift(tracks, bodies, noise, X, shake[X])[0], fit_shift(tracks, bodies, noise, Y, shake[Y])[0]
    anchors = found = 0
    for row in range(len(tracks)):
        anchors += _is_anchor(tracks[row])
    for row in range(len(bodies)):
        body = bodies[row]
        if body.track != NONE and _is_anchor(tracks[body.track]):
            track, error = tracks[body.track], 0.0
            for axis in range(2):
                variance = track.place_variance[axis] + noise[axis] * track.size**2
                error += (body.place[axis] - track.place[axis] - shift[axis]) ** 2 / variance
            found += error < 6.0
    return found < 0.7 * min(anchors, len(bodies))


@kernel
def _votes(tracks: np.ndarray, expectations: np.ndarray, seen: Sightings) -> np.ndarray:
    """For some anchors, the shifts that would put them on a detection of their own size."""
    votes = np.zeros(_MAX_VOTERS * _VOTES_EACH, _VOTE)
    found = np.zeros(len(seen.detections) + 1, np.int32)
    voters = 0
    for row in range(len(tracks)):
        if voters == _MAX_VOTERS or not _is_anchor(tracks[row]):
            continue
        expected = expectations[row]
        x, y, log_size = expected.place[X], expected.place[Y], expected.place[LOG_HEIGHT]
        reach = _JOLT_REACH * expected.size
        window = grid.Window(x, y, reach, reach / 2.0, log_size - 0.4, log_size + 0.4)
        for slot in range(grid.search(seen.grid, window, grid.search_limit(_MAX_VOTERS), row, found)):
            body = seen.detections[found[slot]]
            resized = squared_error(expected, body, LOG_WIDTH) + squared_error(expected, body, LOG_HEIGHT)
            distance = math.hypot(body.place[X] - x, body.place[Y] - y) / reach
            gain = body.confidence * (_VOTE_GAIN - resized / 2.0 - distance)
            weakest = votes[voters * _VOTES_EACH]
            for index in range(voters * _VOTES_EACH, (voters + 1) * _VOTES_EACH):
                if votes[index].gain < weakest.gain:
                    weakest = votes[index]
            if gain > weakest.gain:
                weakest.x, weakest.y, weakest.gain = body.place[X] - x, body.place[Y] - y, gain
                weakest.precision_x = 1.0 / expected.variance[X]
                weakest.precision_y = 1.0 / expected.variance[Y]
        voters += 1
    return votes[: voters * _VOTES_EACH]


@kernel
def _support(votes: np.ndarray, x: float, y: float) -> float:
    total = 0.0
    for first in range(0, len(votes), _VOTES_EACH):
        best = 0.0
        for index in range(first, first + _VOTES_EACH):
            vote = votes[index]
            error = (vote.x - x) ** 2 * vote.precision_x + (vote.y - y) ** 2 * vote.precision_y
            best = max(best, vote.gain - error / 2.0)
        total += best
    return total


@kernel
def find_jolt(
    tracks: np.ndarray, expectations: np.ndarray, seen: Sightings, settings: Record
) -> tuple[float, float]:
    """The shift that most tracks vote for, if it is clearly better than none."""
    votes = _votes(tracks, expectations, seen)
    best_x = best_y = 0.0
    best = _support(votes, best_x, best_y) + settings.jolt_cost
    for index in range(len(votes)):
        vote = votes[index]
        if vote.gain > 0.0:
            support = _support(votes, vote.x, vote.y)
            if support > best:
                best, best_x, best_y = support, vote.x, vote.y
    return best_x, best_y


@kernel
def fit_shift(
    tracks: np.ndarray, bodies: np.ndarray, noise: np.ndarray, axis: int, prior_variance: float
) -> tuple[float, float]:
    """The matched tracks' common error on an axis and its variance, by reweighted least squares."""
    shift, variance = 0.0, prior_variance
    for _ in range(2):
        weighted, precision = 0.0, 1.0 / prior_variance
        for row in range(len(bodies)):
            body = bodies[row]
            if body.track != NONE:
                track = tracks[body.track]
                error = body.place[axis] - track.place[axis]
                own_variance = track.place_variance[axis] + noise[axis] * track.size**2
                weight = body.confidence / (own_variance + (error - shift) ** 2 / 4.0)
                weighted += weight * error
                precision += weight
        shift, variance = weighted / precision, 1.0 / precision
    return shift, variance


@kernel
def learn(axis: int, shift: float, elapsed_s: float, scene: Record, settings: Record) -> None:
    speed = shift / max(elapsed_s, 1e-3)
    scene.pan[axis] += settings.pan_gain * speed
    rate = min(-math.expm1(-elapsed_s / settings.shake_memory_s), 0.5)
    scene.shake[axis] += rate * (speed**2 - scene.shake[axis])
