"""The constants of the fusion. Gains and costs are log likelihood ratios."""

from typing import NamedTuple

import numpy as np


class Settings(NamedTuple):
    stature_m: float = 1.72
    stature_spread_m: float = 0.15
    width_m: float = 0.62
    toe_m: float = 0.15
    """How much nearer than its person a box's lower edge stands."""

    # A box's errors, at the person.
    sideways_m: float = 0.075
    cut_sideways_m: float = 0.28
    foot_m: float = 0.05
    head_m: float = 0.05
    width_spread_m: float = 0.18
    pixels: float = 1.5
    """Added to each of those, so that far cameras count for less."""
    tail: float = 7.0

    hidden_feet_cost: float = 3.5
    cut_cost: float = 0.6
    box_gain: float = 4.5
    evidence_weight: float = 1.2
    person_cost: float = 2.4
    miss_cost: float = 2.3
    """For each camera that should see a person and has no box for them."""
    cover_relief: float = 0.9
    """The share of that cost which is waived behind a nearer box."""
    crowding_cost: float = 6.5
    personal_space_m: float = 0.6
    score_slope: float = 0.6

    def packed(self) -> np.ndarray:
        return np.array([tuple(self)], np.dtype([(name, float) for name in self._fields]))
