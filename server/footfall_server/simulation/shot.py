"""One instant as one camera sees it. Any part of it is drawn on demand, at any size."""

from dataclasses import dataclass

import numpy as np

from footfall.errors import LimitError
from footfall.images import Region, Size
from footfall_server.simulation.figures import HEAD_PARTS
from footfall_server.simulation.scenery import Stage
from footfall_server.simulation.sprites import Sprites, Window, union

MAX_VIEW_PIXELS = 4096 * 4096
VISIBILITY_SIDE_PX = 4096


@dataclass(frozen=True, eq=False)
class Sightings:
    """One row for each person who reaches into a picture, on the floor or beside it."""

    ids: np.ndarray
    boxes: np.ndarray
    """Left, top, right and bottom of the whole body, with its hidden parts and those outside the picture."""
    head_boxes: np.ndarray
    visibility: np.ndarray
    """The share of the person's pixels inside the picture that nothing hides."""
    head_visibility: np.ndarray
    """The same for the head. 0 if it is outside the picture."""


@dataclass(frozen=True, eq=False)
class View(Sightings):
    image: np.ndarray
    """RGB, uint8."""


class Shot:
    """It stays as it is when the scene goes on, and threads may share it."""

    def __init__(self, stage: Stage, ids: np.ndarray, people: np.ndarray) -> None:
        self._stage = stage
        self._people = Sprites(people, stage.camera, stage.sun)
        self._ids = ids[self._people.rows]
        self.size = stage.camera.width_px, stage.camera.height_px

    def view(self, region: Region | None = None, size: Size | None = None) -> View:
        """A region (default: all) at some size (default: its own), with its truth in those pixels."""
        window = self._window(region or self._stage.whole, size)
        image, rows, (whole, head) = self._draw(window)
        boxes, head_boxes = map(window.boxes_in_it, self._boxes(rows))
        return View(self._ids[rows], boxes, head_boxes, whole, head, image)

    def cut(self, region: Region, size: Size) -> np.ndarray:
        """Only the picture of `view`."""
        return self._draw(self._window(region, size))[0]

    def sightings(self) -> Sightings:
        """The truth of the whole view, however large. Visibility is counted on a reduced picture."""
        width, height = np.ceil(np.multiply(self.size, min(VISIBILITY_SIDE_PX / max(self.size), 1))).astype(
            int
        )
        window = Window(self._stage.whole, (width, height))
        image, distance_m = (
            np.zeros((height, width, 3), np.uint8),
            np.full((height, width), np.inf, np.float32),
        )
        self._stage.trees.draw(window, image, distance_m)
        rows, visibility = self._people.draw(window, image, distance_m)
        return Sightings(self._ids[rows], *self._boxes(rows), *visibility)

    def _window(self, region: Region, size: Size | None) -> Window:
        left, top, right, bottom = region
        width, height = size or (right - left, bottom - top)
        if width * height > MAX_VIEW_PIXELS:
            name = self._stage.camera.name
            raise LimitError(f"a view has at most {MAX_VIEW_PIXELS:,} pixels: render tiles of {name}")
        return Window((left, top, right, bottom), (width, height))

    def _draw(self, window: Window) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        backdrop = self._stage.backdrop(window)
        self._people.cast_shadows(window, backdrop.image, backdrop.shade, backdrop.ground_m)
        return backdrop.image, *self._people.draw(window, backdrop.image, backdrop.distance_m)

    def _boxes(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._people.boxes[rows], union(self._people.part_boxes[rows, HEAD_PARTS])
