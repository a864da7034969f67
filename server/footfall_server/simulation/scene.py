"""The simulator's front: a crowd in a court, and what a camera sees of it."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from footfall.errors import LimitError
from footfall.site import Camera, Site
from footfall_server.simulation import figures
from footfall_server.simulation.court import Court
from footfall_server.simulation.crowd import Crowd
from footfall_server.simulation.scenery import Scenery

MAX_VIEW_PIXELS = 4096 * 4096


@dataclass(frozen=True, eq=False)
class View:
    """A picture, and one row for each person who reaches into it, on the floor or beside it."""

    image: np.ndarray
    """RGB, uint8."""
    ids: np.ndarray
    boxes: np.ndarray
    """Left, top, right and bottom of the whole body, with its hidden parts and those outside the picture."""
    head_boxes: np.ndarray
    visibility: np.ndarray
    """The share of the person's pixels inside the picture that nothing hides."""


class Scene:
    """The same site, number of people, seed and steps give the same scene.

    The seed also chooses the sun, the paving and the houses.
    """

    def __init__(self, site: Site, people: int, seed: int) -> None:
        self.site = site
        court = Court.around(site)
        crowd_rng, scenery_rng = np.random.default_rng(seed).spawn(2)
        self._crowd = Crowd(site.floor, court.doors_m, people, crowd_rng)
        self._backdrop = lru_cache(len(site.cameras))(Scenery(court, scenery_rng).paint)

    def advance(self, seconds: float) -> None:
        self._crowd.advance(seconds)

    def truth(self) -> tuple[np.ndarray, np.ndarray]:
        """The IDs (n,) and positions (n, 2) of everyone on the site's floor, seen or not."""
        walkers = self._crowd.walkers
        on_floor = self.site.floor.contains(walkers["position_m"])
        return walkers["id"][on_floor], walkers["position_m"][on_floor]

    def images(self) -> dict[str, np.ndarray]:
        """The present frame set, by camera name."""
        return {camera.name: self.view(camera).image for camera in self.site.cameras}

    def jpegs(self) -> dict[str, bytes]:
        """The present frame set, as cameras would send it."""
        return {
            name: cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1].tobytes()
            for name, image in self.images().items()
        }

    def view(self, camera: Camera) -> View:
        """What one of the site's cameras sees now. For a tile or an overview, pass it cropped or resized."""
        if camera.width_px * camera.height_px > MAX_VIEW_PIXELS:
            raise LimitError(f"a view has at most {MAX_VIEW_PIXELS:,} pixels: render tiles of {camera.name}")
        canvas = self._backdrop(camera).copy()
        walkers = self._crowd.walkers
        walkers = walkers[canvas.may_show(walkers["position_m"], height_m=2.1, radius_m=1.0)]
        people = figures.people(walkers)
        canvas.cast_shadows(people)
        part_boxes, visibility = canvas.draw(people)
        inside = ~np.isnan(visibility)
        boxes, head_boxes = _union(part_boxes[inside]), _union(part_boxes[inside, figures.HEAD_PARTS])
        return View(canvas.image, walkers["id"][inside], boxes, head_boxes, visibility[inside])


def _union(boxes: np.ndarray) -> np.ndarray:
    return np.hstack([boxes[..., :2].min(axis=1), boxes[..., 2:].max(axis=1)])
