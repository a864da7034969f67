"""The paper's associative embedding loss, equations 2 to 6."""

from typing import NamedTuple

import torch
from torch import Tensor

from footfall_server.detection.tags import MARGIN

TAG_SIZE = 8
SAME_PART_WEIGHT, CROSS_PART_WEIGHT = 1.0, 1.5  # μ and β
PULL_WEIGHT, PUSH_WEIGHT = 1.0, 1.0  # σ and τ, which the paper does not give
NOBODY = -1


class Tagged(NamedTuple):
    """Groups of detections of one part. Only those in one group are compared."""

    tags: Tensor
    """(groups, members, size)"""
    people: Tensor
    """(groups, members): whose each is. NOBODY fills up a group."""
    places: Tensor
    """(groups, members, 2): where each is, in heights of its labelled box."""


def _squared_distances(one: Tensor, other: Tensor) -> Tensor:
    return (one[:, :, None].float() - other[:, None].float()).square().sum(dim=-1)


def pull_and_push(one: Tagged, other: Tagged, weigh_by_distance: bool) -> tuple[Tensor, Tensor]:
    """One line of equation 2 and the same line of equation 4, as means over the groups."""
    real = (one.people != NOBODY)[:, :, None] & (other.people != NOBODY)[:, None]
    same = real & (one.people[:, :, None] == other.people[:, None])
    squared = _squared_distances(one.tags, other.tags)
    pull = squared * same
    if weigh_by_distance:
        # A box that misses its person by more than their height must not overflow the loss.
        pull = pull * _squared_distances(one.places, other.places).sqrt().clamp(max=1).exp()
    # The root has no gradient at zero.
    push = torch.relu(MARGIN - squared.clamp(min=1e-12).sqrt()).square() * (real & ~same)
    shares = 1 / (real.sum(dim=(1, 2), keepdim=True).clamp(min=1) * max(1, len(real)))
    return (pull * shares).sum(), (push * shares).sum()


def embedding_loss(bodies: Tagged, heads: Tagged) -> Tensor:
    body_pull, body_push = pull_and_push(bodies, bodies, weigh_by_distance=True)
    head_pull, head_push = pull_and_push(heads, heads, weigh_by_distance=True)
    cross_pull, cross_push = pull_and_push(bodies, heads, weigh_by_distance=False)
    pull = SAME_PART_WEIGHT * (body_pull + head_pull) + CROSS_PART_WEIGHT * cross_pull
    push = SAME_PART_WEIGHT * (body_push + head_push) + CROSS_PART_WEIGHT * cross_push
    return PULL_WEIGHT * pull + PUSH_WEIGHT * push
