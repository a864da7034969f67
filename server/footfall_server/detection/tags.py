"""Pairs heads with bodies by their tags: embeddings that a detector makes alike within one person."""

from typing import NamedTuple

import numpy as np

from footfall_server.scoring.matching import best_pairs
from footfall_server.scoring.overlaps import overlapping

MARGIN = 2.0
"""Training pushes the tags of neighbours at least this far apart."""
# The gate, in body heights: where a head's centre may be from the top of the body, and how tall it may be.
_ABOVE, _BELOW = 0.05, 0.4
_HEAD_HEIGHTS = (0.06, 0.7)


class Detected(NamedTuple):
    """Bodies or heads, as left, top, right, bottom in pixels."""

    boxes: np.ndarray
    scores: np.ndarray
    tags: np.ndarray


def pair_by_tags(bodies: Detected, all_heads: Detected) -> np.ndarray:
    """For each head the row of its body, or -1. Scores count too, or a weak duplicate could take a head."""
    (boxes, scores, tags), (heads, head_scores, head_tags) = bodies, all_heads
    owners = np.full(len(heads), -1, np.int64)
    heights = boxes[:, 3] - boxes[:, 1]
    gates = np.column_stack(
        [boxes[:, 0], boxes[:, 1] - _ABOVE * heights, boxes[:, 2], boxes[:, 1] + _BELOW * heights]
    )
    centres = (heads[:, :2] + heads[:, 2:]) / 2
    rows, columns = overlapping(np.zeros(len(boxes)), gates, np.zeros(len(heads)), np.tile(centres, 2))
    shares = (heads[columns, 3] - heads[columns, 1]) / heights[rows]
    gains = MARGIN - np.linalg.norm(tags[rows] - head_tags[columns], axis=1)
    gains *= np.sqrt(scores[rows] * head_scores[columns])
    fit = (gains > 0) & (shares > _HEAD_HEIGHTS[0]) & (shares < _HEAD_HEIGHTS[1])
    rows, columns = rows[fit], columns[fit]
    chosen = best_pairs(rows, columns, gains[fit], (len(boxes), len(heads)))
    owners[columns[chosen]] = rows[chosen]
    return owners
