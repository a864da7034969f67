"""From the caller's arrays to detection records: bad rows are dropped, and scores brought within 0..1."""

import math

import numpy as np

from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.store import (
    DETECTION,
    LOG_HEIGHT,
    LOG_WIDTH,
    MAX_COORDINATE,
    MIN_SIZE,
    NONE,
    X,
    Y,
)

# Margins such as DPM's reach about 3 and are best cut off at 1. Higher scores are on a scale of their own.
_OTHER_SCALE = 4.0
_TOP_SCORE_RATE = 0.02


@kernel
def is_sound(coordinates: np.ndarray, row: int, score: float) -> bool:
    sound = math.isfinite(score)
    for column in range(coordinates.shape[1]):
        sound &= abs(coordinates[row, column]) <= MAX_COORDINATE
    for column in range(2, coordinates.shape[1]):
        sound &= coordinates[row, column] - coordinates[row, column - 2] >= MIN_SIZE
    return sound


@kernel
def score_scale(coordinates: np.ndarray, scores: np.ndarray, scene: Record) -> float:
    """What to divide this stream's scores by."""
    top = 0.0
    for row in range(len(scores)):
        if scores[row] > top and is_sound(coordinates, row, scores[row]):
            top = scores[row]
    if top > 0.0:
        scene.scored_frames += 1
        if scene.scored_frames == 1:
            scene.top_score = top
        # The cap keeps one wild score from silencing the stream.
        rate = max(_TOP_SCORE_RATE, 1.0 / scene.scored_frames)
        scene.top_score += rate * (min(top, _OTHER_SCALE * scene.top_score + 1.0) - scene.top_score)
    scale = min(scene.top_score, max(top, scene.top_score / 2.0))
    return scale if min(scene.top_score, top) > _OTHER_SCALE else 1.0


@kernel
def read(
    coordinates: np.ndarray, scores: np.ndarray, scale: float, min_score: float
) -> tuple[np.ndarray, int]:
    """The usable boxes (n, 4) or points (n, 2), and how many were bad."""
    detections = np.empty(len(scores), DETECTION)
    count = rejected = 0
    for row in range(len(scores)):
        if not is_sound(coordinates, row, scores[row]):
            rejected += 1
            continue
        detection = detections[count]
        detection.confidence = min(max(scores[row] / scale, 0.0), 1.0)
        # The margin lets a threshold that was rounded to float32 count as reached.
        if detection.confidence < min_score - 1e-7:
            continue
        count += 1
        detection.score, detection.row = scores[row], row
        detection.partner = detection.track = NONE
        place = detection.place
        place[X], place[Y] = coordinates[row, X], coordinates[row, Y]
        if coordinates.shape[1] == 2:
            detection.width = detection.size = 1.0
            place[LOG_WIDTH] = place[LOG_HEIGHT] = 0.0
        else:
            detection.width, detection.size = coordinates[row, 2] - place[X], coordinates[row, 3] - place[Y]
            place[X] += detection.width / 2.0
            place[Y] += detection.size / 2.0
            place[LOG_WIDTH], place[LOG_HEIGHT] = math.log(detection.width), math.log(detection.size)
    return detections[:count], rejected


@kernel
def shared_area(x: float, y: float, width: float, height: float, other: Record) -> float:
    """The area that a box, given by its centre and sides, has in common with a detection."""
    across = min((width + other.width) / 2.0 - abs(x - other.place[X]), width, other.width)
    down = min((height + other.size) / 2.0 - abs(y - other.place[Y]), height, other.size)
    return max(across, 0.0) * max(down, 0.0)


@kernel
def overlap(x: float, y: float, width: float, height: float, other: Record) -> float:
    """Intersection over union."""
    shared = shared_area(x, y, width, height, other)
    return shared / (width * height + other.width * other.size - shared)
