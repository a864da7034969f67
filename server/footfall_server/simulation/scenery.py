"""All that stands still: paving, houses, trees and sky."""

import cv2
import numpy as np

from footfall.site import Camera
from footfall_server.simulation import figures, textures
from footfall_server.simulation.canvas import Canvas
from footfall_server.simulation.court import BAY_M, Court

SKY = (176, 208, 235)
RAY_SPACING_PX = 4
"""Rays are worked out this far apart and interpolated, since undistorting every pixel is slow."""
SMOOTH_BELOW_FOCAL_PX = 1500
"""With a shorter focal length a pixel spans many texels, and takes the mean of four rays."""


class Scenery:
    def __init__(self, court: Court, rng: np.random.Generator) -> None:
        self._court = court
        azimuth, elevation = rng.uniform(0, 2 * np.pi), np.radians(rng.uniform(42, 60))
        self._sun = np.append(np.cos(elevation) * np.cos([azimuth, azimuth - np.pi / 2]), np.sin(elevation))
        self._paving, self._fronts = textures.paving(rng), textures.house_fronts(rng)
        self._trees = figures.trees(court.along_walls(BAY_M, 2 * BAY_M, inset_m=1.2), rng)

    def paint(self, camera: Camera) -> Canvas:
        size = camera.width_px, camera.height_px
        image, distance_m, ground_m = self._trace(camera)
        if camera.focal_px[0] < SMOOTH_BELOW_FOCAL_PX:
            fine, _, _ = self._trace(camera.resized(2 * size[0], 2 * size[1]))
            image = cv2.resize(fine, size, interpolation=cv2.INTER_AREA)
        canvas = Canvas(camera, self._sun, image, distance_m, ground_m)
        trees = self._trees[canvas.may_show(self._trees["ends_m"][:, 0, 0, :2], height_m=4.5, radius_m=2.0)]
        shade = canvas.cast_shadows(trees)
        open_distance_m = distance_m.copy()
        canvas.draw(trees)
        ground_m[(shade > 0.5) | (distance_m < open_distance_m)] = np.nan
        return canvas

    def _trace(self, camera: Camera) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each pixel's colour, its distance, and its place if it shows the ground."""
        rays = _pixel_rays(camera)
        eye_m = np.array(camera.position_m, np.float32)
        to_x_wall_m, to_y_wall_m = (
            _reach_m(
                rays[axis], self._court.low_m[axis] - eye_m[axis], self._court.high_m[axis] - eye_m[axis]
            )
            for axis in (0, 1)
        )
        to_wall_m, to_ground_m = np.minimum(to_x_wall_m, to_y_wall_m), _reach_m(rays[2], -eye_m[2], 1e6)
        distance_m = np.minimum(to_wall_m, to_ground_m)
        x_m, y_m, z_m = (eye_m[axis] + rays[axis] * distance_m for axis in range(3))

        middle_x_m, middle_y_m = ((self._court.low_m + self._court.high_m - textures.PERIOD_M) / 2).tolist()
        image = _sample(self._paving, x_m - middle_x_m, y_m - middle_y_m)
        off_ground = ~(to_ground_m < to_wall_m) | (rays[2] > 0)
        if off_ground.any():
            on_x_wall = to_x_wall_m < to_y_wall_m
            sun_x, sun_y, _ = self._sun.tolist()
            sunlit = np.where(
                on_x_wall, np.where(rays[0] < 0, sun_x, -sun_x), np.where(rays[1] < 0, sun_y, -sun_y)
            )
            fronts = _sample(self._fronts, np.where(on_x_wall, y_m + 3 * BAY_M, x_m), np.maximum(z_m, 0.02))
            image[off_ground] = fronts[off_ground] * (0.9 + 0.13 * sunlit[off_ground, None])
            image[z_m > textures.WALL_HEIGHT_M] = SKY
            image[np.isnan(distance_m)] = 0
        ground_m = np.stack([x_m, y_m], axis=-1)
        ground_m[off_ground] = np.nan
        # Soles reach a little below the ground, which must not hide them.
        return image, np.where(off_ground, distance_m, np.inf), ground_m


def _pixel_rays(camera: Camera) -> list[np.ndarray]:
    """The x, y and z of each pixel's direction. NaN outside the lens's circle."""
    step, width, height = RAY_SPACING_PX, camera.width_px, camera.height_px
    xs, ys = (np.arange(-step, side + 2 * step, step) + (step - 1) / 2 for side in (width, height))
    directions, valid = camera.rays(np.stack(np.meshgrid(xs, ys), axis=-1))
    directions[~valid] = np.nan
    planes = (cv2.resize(plane, None, fx=step, fy=step) for plane in cv2.split(directions.astype(np.float32)))
    return [plane[step : step + height, step : step + width] for plane in planes]


def _reach_m(direction: np.ndarray, low_m: float, high_m: float) -> np.ndarray:
    """How far rays go before one coordinate has changed by `low_m` or `high_m`."""
    return np.where(direction < 0, np.float32(-low_m), np.float32(high_m)) / (np.abs(direction) + 1e-9)


def _sample(texture: np.ndarray, across_m: np.ndarray, down_m: np.ndarray) -> np.ndarray:
    period_m = textures.PERIOD_M
    x, y = ((m - period_m * np.floor(m / period_m)) / textures.TEXEL_M for m in (across_m, down_m))
    return cv2.remap(texture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
