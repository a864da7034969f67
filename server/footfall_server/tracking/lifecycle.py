"""When a track starts, gets its ID, is reported and ends."""

import math

import numpy as np

from footfall_server.tracking import grid
from footfall_server.tracking.association import Sightings, outside
from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.detections import overlap, shared_area
from footfall_server.tracking.store import LOG_HEIGHT, LOG_WIDTH, X, Y

_NEIGHBOURS = 64
_UNWATCHED_AGEING = 0.25


@kernel
def surroundings(track: Record, seen: Sightings, own: int, found: np.ndarray) -> tuple[float, float]:
    """The share of a track that nearer detections cover, and its highest overlap with any but its own."""
    x, y, log_size = track.place[X], track.place[Y], track.place[LOG_HEIGHT]
    width = math.exp(track.place[LOG_WIDTH])
    window = grid.Window(x, y, 1.5 * width, track.size, log_size - 0.5, log_size + 1.2)
    visible, highest = 1.0, 0.0
    for slot in range(grid.search(seen.grid, window, _NEIGHBOURS, own + 1, found)):
        other = seen.detections[found[slot]]
        if found[slot] != own:
            highest = max(highest, other.confidence * overlap(x, y, width, track.size, other))
            if other.place[Y] + other.size / 2.0 > y + 0.4 * track.size:
                share = shared_area(x, y, width, track.size, other) / (width * track.size)
                visible *= 1.0 - other.confidence * share
    return 1.0 - visible, highest


@kernel
def begin(track: Record, crowding: float, elapsed_s: float, scene: Record, settings: Record) -> None:
    track.id = track.hits = track.head_hits = track.unwatched = 0
    track.mean_confidence = track.unseen_s = 0.0
    for axis in range(4):
        track.head[axis] = 0.0
    track.evidence = settings.slow_evidence * elapsed_s - settings.crowding_cost * crowding
    # With nobody else about there is nothing to mistake a newcomer for, and nothing to wait for.
    if settings.paper or scene.held == 0:
        track.evidence = settings.confirm_evidence + 1.0


@kernel
def sighted(track: Record, detection: Record, scene: Record, settings: Record) -> None:
    track.hits += 1
    rate = max(track.unseen_s / (track.unseen_s + settings.score_memory_s), 1.0 / track.hits)
    track.mean_confidence += rate * (detection.confidence - track.mean_confidence)
    track.score, track.confidence = detection.score, detection.confidence
    track.unseen_s, track.missed_frames = 0.0, 0
    if track.id == 0:
        track.evidence += detection.confidence - settings.evidence_score
        if track.evidence >= settings.confirm_evidence:
            scene.last_id += 1
            track.id = scene.last_id


@kernel
def age(track: Record, elapsed_s: float) -> None:
    """Slowly where nobody looked, but not for ever: the camera may never come back."""
    track.unseen_s += elapsed_s * (_UNWATCHED_AGEING if track.unwatched else 1.0)


@kernel
def has_ended(track: Record, settings: Record) -> bool:
    if settings.paper and not track.unwatched:
        allowed = settings.max_missed_frames if track.confidence >= settings.predict_score else 0
        return track.missed_frames > allowed
    if track.id == 0 and track.missed_frames > 0:
        return track.unseen_s > settings.tentative_s
    return track.unseen_s > settings.lifetime_s


@kernel
def widen_extent(bodies: np.ndarray, scene: Record) -> None:
    extent = scene.extent
    for row in range(len(bodies)):
        body = bodies[row]
        for axis in range(2):
            half = (body.width if axis == X else body.size) / 2.0
            extent[axis] = min(extent[axis], body.place[axis] - half)
            extent[axis + 2] = max(extent[axis + 2], body.place[axis] + half)


@kernel
def is_worth_predicting(
    track: Record, seen: Sightings, found: np.ndarray, scene: Record, settings: Record
) -> bool:
    """Whether a person who was not detected is probably still there, and close to the prediction."""
    if settings.paper:
        return settings.axes == 2  # BTR reports its predictions; DynamicTrack only holds them.
    width = math.exp(track.place[LOG_WIDTH])
    spread = track.place_variance[X] / width**2 + track.place_variance[Y] / track.size**2
    belief = (
        settings.coast_bias
        + settings.coast_hits * math.log(min(track.hits, 100))
        + settings.coast_score * track.mean_confidence
        - settings.coast_spread * 0.5 * math.log(spread)
        - settings.coast_age * math.log(track.unseen_s + 0.03)
        - settings.coast_outside * outside(track, scene, math.inf)
    )
    if belief + settings.coast_cover <= 0.0:
        return False
    cover, highest = surroundings(track, seen, -1, found)
    return belief + settings.coast_cover * cover - settings.coast_overlap * highest > 0.0
