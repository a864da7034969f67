"""All that stands still: paving, houses, trees and sky."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from footfall.site import Camera
from footfall_server.simulation import figures, textures
from footfall_server.simulation.court import BAY_M, Court
from footfall_server.simulation.sprites import Sprites, Window
from footfall_server.simulation.tracing import atlas_of, trace


@dataclass(frozen=True)
class Backdrop:
    image: np.ndarray
    distance_m: np.ndarray
    shade: np.ndarray
    """How deep in shadow each pixel is, from 0 to 1."""
    ground_m: np.ndarray
    """The x and y of the ground that each pixel shows. NaN where it shows anything else."""

    def copy(self) -> "Backdrop":
        return Backdrop(self.image.copy(), self.distance_m.copy(), self.shade.copy(), self.ground_m)


class Scenery:
    def __init__(self, court: Court, rng: np.random.Generator) -> None:
        self._court_m = (*court.low_m, *court.high_m)
        azimuth, elevation = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(42, 60))
        self.sun = np.append(np.cos(elevation) * np.cos([azimuth, azimuth - np.pi / 2]), np.sin(elevation))
        self._atlas = atlas_of(textures.paving(rng), textures.house_fronts(rng), self.sun)
        self.trees = figures.trees(court.along_walls(BAY_M, 2 * BAY_M, inset_m=1.2), rng)

    def trace(self, camera: Camera) -> Backdrop:
        """All but the trees."""
        shape = camera.height_px, camera.width_px
        texels, ground_m = np.empty((2, *shape, 2), np.float32)
        distance_m = np.empty(shape, np.float32)
        eye_m = tuple(np.array(camera.position_m, float))
        trace(_pixel_rays(camera), eye_m, self._court_m, texels, distance_m, ground_m)
        image = cv2.remap(self._atlas, texels, None, cv2.INTER_LINEAR)
        return Backdrop(image, distance_m, np.zeros(shape, np.float32), ground_m)


class Stage:
    """The scenery as one camera sees it."""

    def __init__(self, scenery: Scenery, camera: Camera) -> None:
        self._scenery, self.camera, self.sun = scenery, camera, scenery.sun
        self.trees = Sprites(scenery.trees, camera, scenery.sun)
        self.whole = (0, 0, camera.width_px, camera.height_px)
        self._kept = lru_cache(2)(lambda window: self._paint(window, smooth=True))

    def backdrop(self, window: Window) -> Backdrop:
        """The whole view is wanted for every frame, so it is painted with more care, and kept."""
        return self._kept(window).copy() if window.region == self.whole else self._paint(window, smooth=False)

    def _paint(self, window: Window, *, smooth: bool) -> Backdrop:
        camera = window.of(self.camera)
        backdrop = self._scenery.trace(camera)
        if smooth:
            backdrop.image[:] = self._mean_of_four_rays(camera)
        self.trees.cast_shadows(window, backdrop.image, backdrop.shade, backdrop.ground_m)
        if len(window.reached_by(self.trees.boxes)):
            open_distance_m = backdrop.distance_m.copy()
            self.trees.draw(window, backdrop.image, backdrop.distance_m)
            backdrop.ground_m[backdrop.distance_m < open_distance_m] = np.nan
        return backdrop

    def _mean_of_four_rays(self, camera: Camera) -> np.ndarray:
        total = np.zeros((camera.height_px, camera.width_px, 3), np.uint16)
        for offset_px in (-0.25, -0.25), (-0.25, 0.25), (0.25, -0.25), (0.25, 0.25):
            centre_px = tuple(np.add(camera.centre_px, offset_px))
            total += self._scenery.trace(camera.model_copy(update={"centre_px": centre_px})).image
        return (total + 2) // 4


def _pixel_rays(camera: Camera) -> np.ndarray:
    """Each pixel's direction, or NaN outside the lens's circle. There may be spare rows and columns."""
    # Undistorting every pixel is slow. Rays a degree apart, interpolated, are as good.
    step = int(np.clip(camera.focal_px[0] / 60, 1, 32))
    sides = camera.width_px, camera.height_px
    xs, ys = (np.arange(-step, side + 2 * step, step) + (step - 1) / 2 for side in sides)
    directions, valid = camera.rays(np.stack(np.meshgrid(xs, ys), axis=-1))
    directions[~valid] = np.nan
    return cv2.resize(directions.astype(np.float32), None, fx=step, fy=step)[step:, step:]
