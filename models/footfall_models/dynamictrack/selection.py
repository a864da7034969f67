"""Choosing a fixed number of detections with no duplicates, in operators that need no control flow."""

from typing import NamedTuple

import torch
from torch import Tensor

DETECTIONS = 320
"""Of each part, in one pass of the network."""
LEAST_SIDE_PX = 96
"""A smaller input may have fewer cells than that."""
OUTPUTS = (("boxes", "scores", "tags"), ("heads", "head_scores", "head_tags"))
SAME_IOU = (0.6, 0.35)
"""Above it, two bodies or two heads are one."""


class Found(NamedTuple):
    """One part's detections in a batch."""

    boxes: Tensor
    scores: Tensor
    tags: Tensor


def without_duplicates(boxes: Tensor, scores: Tensor, iou: float) -> Tensor:
    """The scores (images, boxes), given best first, with 0 for each box that overlaps a better one."""
    left, top, right, bottom = boxes.unbind(-1)
    across, down = (
        torch.minimum(high[:, :, None], high[:, None]) - torch.maximum(low[:, :, None], low[:, None])
        for low, high in [(left, right), (top, bottom)]
    )
    # IoU > t is overlap > (sum of areas) × t / (1 + t), which saves passes over the matrix.
    shares = (right - left) * (bottom - top) * (iou / (1 + iou))
    excess = across.relu() * down - shares[:, :, None]
    ranks = torch.arange(scores.shape[1], device=scores.device)
    better = (ranks[:, None] < ranks).float()
    return scores * ((excess * better).amax(dim=1) <= shares)


def as_outputs(found: list[Found], images: Tensor) -> dict[str, Tensor]:
    """Under a package's names, with boxes as fractions of the input."""
    _, height, width, _ = images.shape
    outputs = {}
    for part, names in zip(found, OUTPUTS, strict=False):
        left, top, right, bottom = part.boxes.unbind(-1)
        outputs[names[0]] = torch.stack([left / width, top / height, right / width, bottom / height], dim=-1)
        outputs[names[1]] = part.scores
        if len(found) > 1:
            outputs[names[2]] = part.tags
    return outputs
