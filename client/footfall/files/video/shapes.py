"""Zones, lines and masks, drawn with their counts."""

from collections.abc import Callable

import numpy as np

from footfall.files.video import drawing
from footfall.results import Result
from footfall.site import Layout
from footfall.site.shapes import Shape

ZONE, LINE, MASK = drawing.PALETTE[1], drawing.PALETTE[5], drawing.OUTLINE
_ARROW_PX = 16


def draw(
    image: np.ndarray, layout: Layout, result: Result | None, outline: Callable[[Shape], np.ndarray | None]
) -> None:
    """`outline` gives a shape's points in `image`, or None for one that is not in it."""
    zones, lines = (result.zones, result.lines) if result else ({}, {})
    for shapes, colour in (layout.masks, MASK), (layout.zones, ZONE), (layout.lines, LINE):
        for shape in shapes:
            if (points := outline(shape)) is None:
                continue
            paths, label = [np.vstack([points, points[:1]])], shape.name
            if zone := zones.get(shape.name):
                label += f"  {zone.occupancy}"
            if len(points) == 2:
                paths.append(_forward_arrow(points))
            if line := lines.get(shape.name):
                label += f"  {line.forward} forward, {line.backward} back"
            drawing.lines(image, list(map(drawing.fixed_point, paths)), colour, 2)
            x, y = points[points[:, 1].argmin()].clip(-1e4, 1e4).astype(int).tolist()
            drawing.chip(image, label, (x, max(y, 44)), 12, drawing.BACKGROUND, colour)


def _forward_arrow(ends: np.ndarray) -> np.ndarray:
    along = _ARROW_PX * (ends[1] - ends[0]) / np.linalg.norm(ends[1] - ends[0])
    return ends.mean(axis=0) + np.array([along / 2, (-along[1], along[0]), -along / 2])
