"""The simulator's front: a crowd in a court, and what a camera sees of it."""

from functools import lru_cache, partial

import numpy as np

from footfall.images import encode_jpeg
from footfall.site import Camera, Site
from footfall_server.simulation import figures
from footfall_server.simulation.court import Court
from footfall_server.simulation.crowd import Crowd
from footfall_server.simulation.scenery import Scenery, Stage
from footfall_server.simulation.shot import Shot, View


class Scene:
    """`people` is how many come and go, or the places (n, 2) around which as many stroll and stay.

    The same arguments and steps give the same scene. The seed also chooses the sun, paving and houses.
    """

    def __init__(self, site: Site, people: int | np.ndarray, seed: int) -> None:
        self.site = site
        court = Court.around(site)
        crowd_rng, scenery_rng = np.random.default_rng(seed).spawn(2)
        self._crowd = Crowd(site.floor, court.doors_m, people, crowd_rng)
        self._stage = lru_cache(len(site.cameras))(partial(Stage, Scenery(court, scenery_rng)))
        self._people: np.ndarray | None = None

    def advance(self, seconds: float) -> None:
        self._crowd.advance(seconds)
        self._people = None

    def truth(self) -> tuple[np.ndarray, np.ndarray]:
        """The IDs (n,) and positions (n, 2) of everyone on the site's floor, seen or not."""
        walkers = self._crowd.walkers
        on_floor = self.site.floor.contains(walkers["position_m"])
        return walkers["id"][on_floor], walkers["position_m"][on_floor]

    def shot(self, camera: Camera | None = None) -> Shot:
        """The present instant in one of the site's cameras (default: the first), to cut pictures from."""
        if self._people is None:
            self._people = figures.people(self._crowd.walkers)
        return Shot(self._stage(camera or self.site.cameras[0]), self._crowd.walkers["id"], self._people)

    def view(self, camera: Camera) -> View:
        return self.shot(camera).view()

    def images(self) -> dict[str, np.ndarray]:
        """The present frame set, by camera name."""
        return {camera.name: self.view(camera).image for camera in self.site.cameras}

    def jpegs(self) -> dict[str, bytes]:
        """The present frame set, as cameras would send it."""
        return {name: encode_jpeg(image, 95) for name, image in self.images().items()}
