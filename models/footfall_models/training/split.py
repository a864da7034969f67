"""Choosing frames: those to hold out, and a few that stand for all."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

HELD_OUT_RUNS = 5
MAX_HELD_OUT_RUN = 40

Frame = TypeVar("Frame")


def held_out_indices(count: int) -> set[int]:
    """Up to a tenth of the frames, in runs, since neighbouring frames are alike."""
    runs = max(1, min(HELD_OUT_RUNS, count // 10))
    length = max(1, min(MAX_HELD_OUT_RUN, count // (10 * runs)))
    return {(2 * run + 1) * count // (2 * runs) + step for run in range(runs) for step in range(length)}


def spread(frames: Sequence[Frame], count: int) -> list[Frame]:
    """At most `count` frames, evenly spaced."""
    return [frames[index] for index in np.unique(np.linspace(0, len(frames) - 1, count).astype(int))]
