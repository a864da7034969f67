"""Ready detections, for a stream that brings its own detector."""

from dataclasses import dataclass

from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class BoxDetections:
    """Bodies, and heads if there are any, as left, top, right, bottom in pixels."""

    boxes: ArrayLike
    scores: ArrayLike
    embeddings: ArrayLike | None = None
    heads: ArrayLike | None = None
    head_scores: ArrayLike | None = None
    head_owners: ArrayLike | None = None
    """For each head the row of its body, or -1. Without it they are paired by position."""


@dataclass(frozen=True, eq=False)
class FloorDetections:
    positions_m: ArrayLike
    scores: ArrayLike
    embeddings: ArrayLike | None = None


Detections = BoxDetections | FloorDetections
