"""Zones, lines and masks: where people are counted, and where they are not looked for."""

from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from footfall.site.schema import MAX_IMAGE_SIDE_PX, MAX_SHAPE_POINTS, Coordinate, Name, Part

Pixel = Annotated[float, Field(ge=-MAX_IMAGE_SIDE_PX, le=2 * MAX_IMAGE_SIDE_PX)]


class Shape(Part):
    """Its points are on the floor, or in the pixels of a camera."""

    name: Name
    points_m: tuple[tuple[Coordinate, Coordinate], ...] | None = None
    points_px: tuple[tuple[Pixel, Pixel], ...] | None = None
    camera: Name | None = None

    _point_counts: ClassVar[range] = range(3, MAX_SHAPE_POINTS + 1)

    @property
    def points(self) -> np.ndarray:
        return np.array(self.points_m or self.points_px, float)

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        if (self.points_m is None) == (self.points_px is None):
            raise ValueError("give either points_m or points_px")
        if self.camera and self.points_m is not None:
            raise ValueError("a camera goes with points_px, not with points_m")
        counts = self._point_counts
        if (count := len(self.points_m or self.points_px or ())) not in counts:
            wanted = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
            raise ValueError(f"give {wanted} points, not {count}")
        if np.linalg.matrix_rank(self.points - self.points[0], tol=1e-6) < counts[0] - 1:
            raise ValueError("its points enclose no area" if counts[0] > 2 else "its two points are the same")
        return self


class Area(Shape):
    """A polygon."""


class Line(Shape):
    """Looking from its first point to its second, a crossing from left to right is `forward`."""

    _point_counts = range(2, 3)
