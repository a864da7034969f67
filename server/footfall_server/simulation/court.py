"""The walled court in which a scene plays. It holds the floor and the cameras, so no wall hides anyone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from footfall.site import Site

BAY_M = 4.0
"""Walls are made of bays, each with a door in its middle."""
CLEARANCE_M = 3.0


@dataclass(frozen=True)
class Court:
    low_m: np.ndarray
    high_m: np.ndarray

    @classmethod
    def around(cls, site: Site) -> Self:
        places_m = np.vstack([site.floor.corners_m, *(camera.position_m[:2] for camera in site.cameras)])
        low_m = np.floor((places_m.min(axis=0) - CLEARANCE_M) / BAY_M) * BAY_M
        return cls(low_m, np.ceil((places_m.max(axis=0) + CLEARANCE_M) / BAY_M) * BAY_M)

    def along_walls(self, first_m: float, step_m: float, inset_m: float) -> np.ndarray:
        """Places (n, 2) along all four walls, `inset_m` in front of them."""
        xs, ys = (np.arange(a + first_m, b, step_m) for a, b in zip(self.low_m, self.high_m, strict=True))
        wall_xs, wall_ys = np.transpose([self.low_m + inset_m, self.high_m - inset_m])
        return np.array([(x, y) for x in xs for y in wall_ys] + [(x, y) for x in wall_xs for y in ys])

    @property
    def doors_m(self) -> np.ndarray:
        return self.along_walls(BAY_M / 2, BAY_M, inset_m=0)
