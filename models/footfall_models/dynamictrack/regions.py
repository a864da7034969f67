"""Faster R-CNN's steps between its layers, with every shape fixed."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torchvision.ops import roi_align

from footfall_models.dynamictrack.selection import DETECTIONS, Found, as_outputs, without_duplicates

POOLED_SIDE = 7
POOLED_STRIDES = (4, 8, 16, 32)
CANONICAL_SIDE_PX = 224
"""A region this large is pooled at stride 16, and each halving goes one level down."""
CANDIDATES = 2000
SAME_PROPOSAL_IOU, SAME_DETECTION_IOU = 0.7, 0.5
MOST_GROWTH = math.log(1000 / 16)


def _shifted(boxes: Tensor, shifts: Tensor) -> Tensor:
    sizes = boxes[:, 2:] - boxes[:, :2]
    middles = boxes[:, :2] + (0.5 + shifts[:, :2]) * sizes
    halves = sizes * shifts[:, 2:].clamp(max=MOST_GROWTH).exp() / 2
    return torch.cat([middles - halves, middles + halves], dim=1)


class Proposer(nn.Module):
    shapes: Tensor

    def __init__(self, anchors: Sequence[Tensor], count: int) -> None:
        super().__init__()
        self.count = count
        self.register_buffer("shapes", torch.stack(list(anchors)), persistent=False)

    def forward(self, logits: list[Tensor], shifts: list[Tensor], images: Tensor) -> Tensor:
        _, height, width, _ = images.shape
        anchors = []
        for level, shapes in zip(logits, self.shapes, strict=True):
            _, _, rows, columns = level.shape
            ys = torch.arange(rows, device=shapes.device) * (height // rows)
            xs = torch.arange(columns, device=shapes.device) * (width // columns)
            y, x = torch.meshgrid(ys, xs, indexing="ij")
            anchors.append((torch.stack([x, y, x, y], dim=-1)[:, :, None] + shapes).reshape(-1, 4))
        scores, best = _table(logits, 1)[:, 0].sigmoid().topk(CANDIDATES)
        boxes = _shifted(torch.cat(anchors).index_select(0, best), _table(shifts, 4).index_select(0, best))
        distinct = without_duplicates(boxes[None], scores[None], SAME_PROPOSAL_IOU)[0]
        chosen = boxes.index_select(0, distinct.topk(self.count).indices)
        sides = zip(chosen.unbind(1), (width, height) * 2, strict=True)
        return torch.stack([(side / most).clamp(0, 1) * most for side, most in sides], dim=1)


def _table(levels: list[Tensor], width: int) -> Tensor:
    return torch.cat([level.permute(0, 2, 3, 1).reshape(-1, width) for level in levels])


class Pooler(nn.Module):
    """Pools each region from every level, and keeps the level that suits its size."""

    def forward(self, maps: list[Tensor], regions: Tensor) -> Tensor:
        sides = ((regions[:, 2] - regions[:, 0]) * (regions[:, 3] - regions[:, 1])).sqrt()
        levels = (2 + (sides / CANONICAL_SIDE_PX).clamp(min=1e-3).log2()).floor().clamp(0, 3)
        rois = torch.cat([torch.zeros_like(regions[:, :1]), regions], dim=1)
        pooled = [
            roi_align(maps[level], rois, POOLED_SIDE, 1 / stride, 2) * (levels == level).view(-1, 1, 1, 1)
            for level, stride in enumerate(POOLED_STRIDES)
        ]
        return sum(pooled[1:], pooled[0])


class RegionDecoder(nn.Module):
    weights: Tensor

    def __init__(self, weights: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("weights", torch.tensor(weights), persistent=False)

    def forward(
        self, logits: Tensor, shifts: Tensor, tags: Tensor, proposals: Tensor, images: Tensor
    ) -> dict[str, Tensor]:
        found = []
        for chances, own in zip(logits.softmax(1).unbind(1)[1:], shifts.split(4, dim=1)[1:], strict=True):
            scores, order = chances.topk(len(chances))
            boxes = _shifted(proposals, own / self.weights).index_select(0, order)
            distinct = without_duplicates(boxes[None], scores[None], SAME_DETECTION_IOU)
            scores, kept = distinct.topk(min(DETECTIONS, len(chances)))
            own_tags = tags.index_select(0, order.index_select(0, kept[0]))
            found.append(Found(boxes.index_select(0, kept[0])[None], scores, own_tags[None]))
        return as_outputs(found, images)
