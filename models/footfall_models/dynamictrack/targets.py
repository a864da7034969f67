"""What the one-stage network should give for a batch of crops."""

from typing import Any, NamedTuple

import numpy as np

from footfall.images import Size
from footfall_models.dynamictrack.data.labels import BODY, HEAD, Labels, centres, clipped, extents
from footfall_models.dynamictrack.embedding_loss import NOBODY

STRIDE = 4
LEAST_SPREAD_CELLS, SPREAD = 0.55, 0.04
"""A bell's deviation: so many cells, and this share of the box's side."""
CELLS_A_BOX = 8
TAGS_A_BOX = 2
GROUP_SIZE = 3
"""A tag need only tell a person from those whose head could be theirs: the nearest two, say."""


class Targets(NamedTuple):
    """Arrays, which the training loop turns into tensors. People are counted through the whole batch."""

    heat: Any
    """(crops, parts, rows, columns)"""
    weights: Any
    """Like `heat`: 0 where the labels do not say."""
    boxes: Any
    """(people, parts, 4)"""
    cells: Any
    """(people, parts, CELLS_A_BOX): cells on each box's bell, counted through the batch, or NOBODY."""
    groups: Any
    """(people, GROUP_SIZE): each person and their nearest neighbours, or NOBODY."""


def _bells(boxes: np.ndarray, size: Size) -> np.ndarray:
    """(boxes, rows, columns), peaking at 1 in the middle of what the crop shows of each box."""
    shown = clipped(boxes, size) / STRIDE
    middles, spreads = centres(shown), LEAST_SPREAD_CELLS + SPREAD * extents(shown)
    profiles = []
    for axis in 0, 1:
        squared = np.square((np.arange(size[axis] // STRIDE) + 0.5 - middles[:, [axis]]) / spreads[:, [axis]])
        # Cut off before the tails become denormal numbers, which are slow.
        profiles.append(
            np.exp((squared.min(axis=1, keepdims=True) - squared).clip(-40) / 2).astype(np.float32)
        )
    return profiles[1][:, :, None] * profiles[0][:, None]


def _weights(labels: Labels, part: int, size: Size) -> np.ndarray:
    """Nothing is taught in what is ignored, except on the counted boxes there."""
    weights = np.ones((size[1] // STRIDE, size[0] // STRIDE), np.float32)
    for value, boxes in enumerate([labels.ignored(part), labels.boxes[labels.counted[:, part], part]]):
        for left, top, right, bottom in clipped(boxes, size) // STRIDE:
            weights[int(top) : int(bottom) + 1, int(left) : int(right) + 1] = value
    return weights


def _cells(bells: np.ndarray, heat: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each bell, cells where it is the highest, drawn by the square of its height."""
    cells = np.full((len(bells), CELLS_A_BOX), NOBODY)
    for row, bell in enumerate(bells.reshape(len(bells), heat.size)):
        own = np.flatnonzero(bell > 0.1)
        own = own[bell[own] >= heat.flat[own]]
        if len(own):
            chances = np.square(bell[own], dtype=float).cumsum()
            cells[row] = own[chances.searchsorted(rng.random(CELLS_A_BOX) * chances[-1])]
    return cells


def _groups(labels: Labels) -> np.ndarray:
    """Near by the tops of their bodies, where heads are."""
    bodies, heads = labels.boxes[:, BODY], labels.boxes[:, HEAD]
    boxes = np.where(np.isnan(bodies), heads, bodies)
    tops = np.column_stack([centres(boxes)[:, 0], boxes[:, 1]])
    nearest = np.linalg.norm(tops[:, None] - tops, axis=-1).argsort(axis=1)[:, :GROUP_SIZE]
    return np.pad(nearest, [(0, 0), (0, GROUP_SIZE - nearest.shape[1])], constant_values=NOBODY)


def _shifted(indices: np.ndarray, start: int) -> np.ndarray:
    return np.where(indices == NOBODY, NOBODY, indices + start)


def targets_of(crops: list[Labels], size: Size, parts: int, rng: np.random.Generator) -> Targets:
    heat = np.zeros((len(crops), parts, size[1] // STRIDE, size[0] // STRIDE), np.float32)
    weights = np.array([[_weights(labels, part, size) for part in range(parts)] for labels in crops])
    boxes: list[np.ndarray] = []
    cells, groups = [], []
    for index, labels in enumerate(crops):
        people = labels[np.flatnonzero(labels.counted[:, :parts].any(axis=1))]
        chosen = np.full((len(people.boxes), parts, CELLS_A_BOX), NOBODY)
        for part in range(parts):
            bells = _bells(people.boxes[people.counted[:, part], part], size)
            heat[index, part] = bells.max(axis=0, initial=0)
            chosen[people.counted[:, part], part] = _cells(bells, heat[index, part], rng)
        cells.append(_shifted(chosen, index * heat[0, 0].size))
        groups.append(_shifted(_groups(people), sum(map(len, boxes))))
        boxes.append(people.boxes[:, :parts])
    return Targets(heat, weights, *map(np.concatenate, (boxes, cells, groups)))
