"""Leaving out the detections that stand in a mask."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from footfall.detections import BoxDetections, FloorDetections
from footfall.site import Area
from footfall_server.analytics.anchors import Anchors, outside_by

Found = TypeVar("Found", BoxDetections, FloorDetections)


def unmasked(found: Found, masks: Sequence[Area], anchors_of: Callable[[np.ndarray], Anchors]) -> Found:
    """A masked detection stays in its row with no score, so that heads and embeddings still line up."""
    if not masks or not np.size(found.scores):
        return found
    anchors = anchors_of(np.asarray(found.boxes if isinstance(found, BoxDetections) else found.positions_m))
    masked = np.any([outside_by(mask.points, anchors.of(mask)[0]) == 0 for mask in masks], axis=0)
    return replace(found, scores=np.where(masked, 0.0, found.scores))
