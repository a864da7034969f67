"""Which detection continues which track."""

import math
from typing import NamedTuple

import numpy as np

from footfall_server.tracking import appearance, grid
from footfall_server.tracking.assignment import EDGE, Graph, assign, with_room
from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.detections import overlap
from footfall_server.tracking.motion import unit_squared
from footfall_server.tracking.store import LOG_HEIGHT, LOG_WIDTH, NONE, X, Y

_PEOPLE_TO_KNOW_THE_VIEW = 6

ALL, PAIRED, LONE = range(3)
"""Which detections take part in a round."""

EXPECTATION = np.dtype(
    [
        ("place", float, 4),
        ("variance", float, 4),
        ("size", float),
        ("confidence", float),
        ("gain", float),  # of a perfect detection; minus infinity if the track sits this round out
    ]
)


class Sightings(NamedTuple):
    """One frame's bodies, or its heads."""

    detections: np.ndarray
    grid: grid.Grid
    embeddings: np.ndarray


@kernel
def outside(track: Record, scene: Record, most: float) -> float:
    """How far a track reaches beyond everything that was ever detected, as a share of its own sides.

    The first few people say little about where the view ends, so it counts for less until more have come.
    """
    farthest = 0.0
    for axis in range(2):
        side = math.exp(track.place[LOG_WIDTH]) if axis == X else track.size
        beyond = max(scene.extent[axis] - track.place[axis], track.place[axis] - scene.extent[axis + 2])
        farthest = max(farthest, beyond / side + 0.5)
    return min(farthest, most) * min(1.0, scene.last_id / _PEOPLE_TO_KNOW_THE_VIEW)


@kernel
def expect_bodies(
    tracks: np.ndarray, noise: np.ndarray, shake_x: float, shake_y: float, scene: Record, settings: Record
) -> np.ndarray:
    """Where each track should be detected, and what finding it there would be worth."""
    expectations = np.empty(len(tracks), EXPECTATION)
    for row in range(len(tracks)):
        track, expected = tracks[row], expectations[row]
        for axis in range(4):
            expected.place[axis] = track.place[axis]
            expected.variance[axis] = 1.0
            if axis < settings.axes:
                expected.variance[axis] = track.place_variance[axis] + noise[axis] * unit_squared(track, axis)
        expected.variance[X] += shake_x
        expected.variance[Y] += shake_y
        expected.size, expected.confidence = track.size, track.confidence
        variance = expected.variance
        volume = variance[X] * variance[Y] / track.size**4 * variance[LOG_WIDTH] * variance[LOG_HEIGHT]
        expected.gain = settings.match_gain - 0.5 * math.log(volume) - settings.youth_cost / track.hits
        if track.missed_frames:
            expected.gain -= settings.absence_cost * math.log(1.0 + track.missed_frames)
            expected.gain -= settings.exit_cost * outside(track, scene, 1.0)
    return expectations


@kernel
def _window(expected: Record, bonus: float, settings: Record) -> grid.Window:
    """All that could have a positive gain."""
    x, y, log_size = expected.place[X], expected.place[Y], expected.place[LOG_HEIGHT]
    if settings.paper and settings.axes == 2:
        return grid.Window(x, y, settings.max_distance_m, settings.max_distance_m, 0.0, 0.0)
    if settings.paper:
        ratio = 1.0 / settings.min_overlap
        reach_x, reach_y = math.exp(expected.place[LOG_WIDTH]) * ratio / 2.0, expected.size * ratio / 2.0
        return grid.Window(x, y, reach_x, reach_y, log_size - math.log(ratio), log_size + math.log(ratio))
    reach = settings.tail * (math.exp((expected.gain + bonus) / (settings.tail / 2.0 + 1.0)) - 1.0)
    reach = min(reach, settings.gate**2)
    reach_x, reach_y = math.sqrt(reach * expected.variance[X]), math.sqrt(reach * expected.variance[Y])
    growth = settings.gate * math.sqrt(expected.variance[LOG_HEIGHT]) if settings.axes == 4 else 0.0
    reach_y += settings.top_trust * expected.size * math.expm1(growth)
    return grid.Window(x, y, reach_x, reach_y, log_size - growth, log_size + growth)


@kernel
def squared_error(expected: Record, detection: Record, axis: int) -> float:
    return (detection.place[axis] - expected.place[axis]) ** 2 / expected.variance[axis]


@kernel
def _likelihood_gain(expected: Record, detection: Record, settings: Record) -> float:
    """Errors follow Student's t: a box that is cut short or a sudden turn is unlikely, not impossible."""
    growth = settings.top_trust * (detection.size - expected.size)
    moved = (detection.place[Y] - expected.place[Y] - growth) ** 2 / expected.variance[Y]
    moved += squared_error(expected, detection, X)
    resized = squared_error(expected, detection, LOG_HEIGHT)
    if max(moved, resized) > settings.gate**2:
        return -math.inf
    resized += squared_error(expected, detection, LOG_WIDTH)
    surprise = (1.0 + moved / settings.tail) * (1.0 + settings.size_weight * resized / settings.tail)
    return (
        expected.gain
        - (settings.tail / 2.0 + 1.0) * math.log(surprise)
        - settings.score_gain * (1.0 - detection.confidence)
        - settings.score_change_cost * abs(detection.confidence - expected.confidence)
    )


@kernel
def _paper_gain(expected: Record, detection: Record, settings: Record) -> float:
    x, y = expected.place[X], expected.place[Y]
    if settings.axes == 2:
        return 1.0 - math.hypot(detection.place[X] - x, detection.place[Y] - y) / settings.max_distance_m
    width = math.exp(expected.place[LOG_WIDTH])
    return overlap(x, y, width, expected.size, detection) - settings.min_overlap


@kernel
def _candidates(
    expectations: np.ndarray, looks: np.ndarray, seen: Sightings, kind: int, scene: Record, settings: Record
) -> Graph:
    detections, index, embeddings = seen
    bonus = settings.appearance_weight * appearance.MAX_GAIN if embeddings.shape[1] else 0.0
    limit = grid.search_limit(len(expectations))
    found = np.zeros(len(detections) + 1, np.int32)
    starts = np.zeros(len(expectations) + 1, np.int32)
    edges = np.empty(4 * len(expectations), EDGE)
    used = 0
    for row in range(len(expectations)):
        expected = expectations[row]
        if expected.gain > (-math.inf if settings.paper else -bonus):
            count = grid.search(index, _window(expected, bonus, settings), limit, row, found)
            if used + count > len(edges):
                edges = with_room(edges, used, count)
            for slot in range(count):
                detection = detections[found[slot]]
                if detection.track != NONE or kind == (PAIRED if detection.partner == NONE else LONE):
                    continue
                if settings.paper:
                    gain = _paper_gain(expected, detection, settings)
                    if bonus and gain > 0.0:
                        gain += max(appearance.dot(looks, row, embeddings, detection.row), 0.0)
                else:
                    gain = _likelihood_gain(expected, detection, settings)
                    if bonus and gain > -bonus:
                        similarity = appearance.dot(looks, row, embeddings, detection.row)
                        gain += settings.appearance_weight * appearance.gain(similarity, scene)
                edges[used].gain, edges[used].column = gain, found[slot]
                used += gain > 0.0
        starts[row + 1] = used
    return Graph(starts, edges)


@kernel
def match(
    expectations: np.ndarray, looks: np.ndarray, seen: Sightings, kind: int, scene: Record, settings: Record
) -> None:
    """One round: give free detections of a kind their tracks, which then sit out later rounds."""
    choices = assign(_candidates(expectations, looks, seen, kind, scene, settings), len(seen.detections))
    for row in range(len(choices)):
        if choices[row] != NONE:
            seen.detections[choices[row]].track = row
            expectations[row].gain = -math.inf
