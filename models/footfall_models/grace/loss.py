"""What training minimises."""

import torch
from torch import Tensor
from torch.nn import functional

from footfall_models.grace.network import Grace
from footfall_models.grace.samples import Sample

OFFSET_WEIGHT = 1.0
LANDMARK_WEIGHT = 0.5


def focal_loss(logits: Tensor, target: Tensor, counted: Tensor) -> Tensor:
    """CenterNet's, with exponents 2 and 4, per person, over the cells where `counted` is 1."""
    logits = logits.float()
    scores, centres = logits.sigmoid(), target == 1
    missed = (1 - scores) ** 2 * functional.softplus(-logits)
    invented = (1 - target) ** 4 * scores**2 * functional.softplus(logits)
    return (torch.where(centres, missed, invented) * counted).sum() / (centres * counted).sum().clamp(min=1)


def grace_loss(network: Grace, sample: Sample) -> Tensor:
    maps = network(sample.images, sample.present, sample.geometry)
    in_view = sample.geometry.coverage(sample.present) > 0
    near = in_view & ~sample.offsets.isnan()
    offset_error = ((maps.offsets.float() - sample.offsets.nan_to_num()).abs() * near).sum()
    return (
        focal_loss(maps.centres, sample.centres, in_view & sample.counted)
        + OFFSET_WEIGHT * offset_error / near.sum().clamp(min=1)
        + LANDMARK_WEIGHT * focal_loss(maps.landmarks, sample.landmarks, torch.ones_like(sample.landmarks))
    )
