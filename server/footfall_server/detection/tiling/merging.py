"""The windows' detections as one frame's: each person once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from footfall.detections import BoxDetections
from footfall_server.detection.tiling.pyramid import Pyramid

SAME_PERSON_IOU = 0.4
# Below this share of the detector's shortest person, a box is left to a finer level.
TOO_SHORT = 0.75
NEIGHBOURS = 16


@dataclass(frozen=True)
class Sighting:
    """What one window showed, in the frame's pixels."""

    found: BoxDetections
    holes: np.ndarray
    """Parts of the window for which no pixels came."""


def merge(pyramid: Pyramid, sightings: Mapping[int, Sighting]) -> BoxDetections:
    """The order in which the windows were seen makes no difference."""
    windows = sorted(sightings)
    parts = [_whole_people(pyramid, window, sightings[window]) for window in windows]
    if not parts:
        return BoxDetections(np.empty((0, 4)), np.empty(0))
    counts = [np.size(part.scores) for part in parts]
    boxes, scores = _joined(parts, "boxes"), _joined(parts, "scores")
    kept, people = _distinct(boxes, scores, np.repeat(windows, counts))
    described = any(part.embeddings is not None for part in parts)
    embeddings = _joined(parts, "embeddings")[kept] if described else None
    if parts[0].heads is None:
        return BoxDetections(boxes[kept], scores[kept], embeddings)

    head_counts = [np.size(np.asarray(part.head_scores)) for part in parts]
    heads, head_scores = _joined(parts, "heads"), _joined(parts, "head_scores")
    kept_heads, head_groups = _distinct(heads, head_scores, np.repeat(windows, head_counts))
    owners = None
    if parts[0].head_owners is not None:
        rows = _joined(parts, "head_owners")
        first_rows = np.repeat(np.cumsum(counts) - counts, head_counts)
        owners, taken = np.full(len(kept_heads), -1), set()
        for head in np.flatnonzero(rows >= 0)[np.argsort(-head_scores[rows >= 0], kind="stable")].tolist():
            person = people[first_rows[head] + rows[head]]
            if person not in taken and owners[head_groups[head]] < 0:
                owners[head_groups[head]] = person
                taken.add(person)
    return BoxDetections(
        boxes[kept], scores[kept], embeddings, heads[kept_heads], head_scores[kept_heads], owners
    )


def _whole_people(pyramid: Pyramid, window: int, sighting: Sighting) -> BoxDetections:
    """Leave out whoever an edge or a hole cuts, or is too small here: another window has them whole."""

    def uncut(boxes: np.ndarray) -> np.ndarray:
        holes = sighting.holes[None]
        touching = (boxes[:, None, :2] <= holes[..., 2:] + 1) & (boxes[:, None, 2:] >= holes[..., :2] - 1)
        sound = np.isfinite(boxes).all(axis=1) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        return sound & pyramid.holds(window, boxes) & ~touching.all(axis=2).any(axis=1)

    found, level = sighting.found, pyramid.levels[window]
    boxes = np.asarray(found.boxes)
    keep = uncut(boxes)
    if level:
        keep &= pyramid.level_of_boxes(np.where(keep[:, None], boxes, 0) / TOO_SHORT) >= level
    embeddings = None if found.embeddings is None else np.asarray(found.embeddings)[keep]
    bodies = boxes[keep], np.asarray(found.scores)[keep], embeddings
    if found.heads is None:
        return BoxDetections(*bodies)
    heads, owners = np.asarray(found.heads), None
    keep_heads = uncut(heads)
    if found.head_owners is not None:
        # The added last entry answers for -1, a lone head.
        keep_heads &= np.append(keep, True)[np.asarray(found.head_owners)]
        owners = np.append(np.cumsum(keep) - 1, -1)[np.asarray(found.head_owners)][keep_heads]
    return BoxDetections(*bodies, heads[keep_heads], np.asarray(found.head_scores)[keep_heads], owners)


def _joined(parts: list[BoxDetections], column: str) -> np.ndarray:
    return np.concatenate([values for part in parts if (values := getattr(part, column)) is not None])


def _distinct(boxes: np.ndarray, scores: np.ndarray, windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best row of each person, and for each row its person.

    Boxes join in order of overlap, but never two from one window: those the detector saw as two people.
    """
    groups = [[row] for row in range(len(boxes))]
    window_of = windows.tolist()
    for first, second in _overlapping(boxes, windows).tolist():
        ours, theirs = groups[first], groups[second]
        if ours is not theirs and {window_of[row] for row in ours}.isdisjoint(
            window_of[row] for row in theirs
        ):
            ours += theirs
            for row in theirs:
                groups[row] = ours
    ranks = scores.tolist()
    best = np.array([max(group, key=ranks.__getitem__) for group in groups], int)
    return np.unique(best, return_inverse=True)


def _overlapping(boxes: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """Pairs of rows from different windows that may be one person, the likeliest first."""
    if len(boxes) < 2:
        return np.empty((0, 2), int)
    # Two boxes of one person are near in all four sides, which a small box inside a large one is not.
    neighbours = KDTree(boxes).query(boxes, min(NEIGHBOURS, len(boxes)))[1]
    first, second = np.repeat(np.arange(len(boxes)), neighbours.shape[1]), neighbours.ravel()
    sides = np.minimum(boxes[first, 2:], boxes[second, 2:]) - np.maximum(boxes[first, :2], boxes[second, :2])
    shared, areas = sides.clip(0).prod(axis=1), (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    overlaps = shared / (areas[first] + areas[second] - shared)
    likely = np.flatnonzero((overlaps >= SAME_PERSON_IOU) & (windows[first] != windows[second]))
    return np.column_stack([first, second])[likely[np.argsort(-overlaps[likely], kind="stable")]]
