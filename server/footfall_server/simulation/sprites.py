"""Figures projected once into a camera's whole view, so that any window of it is cheap to draw."""

from dataclasses import dataclass

import numpy as np

from footfall.images import Region, Size
from footfall.site import Camera
from footfall_server.simulation.raster import PENUMBRA_M, fill_capsules, fill_shadows

SHADOW_TINT = np.array([0.36, 0.33, 0.24], np.float32)
"""The share of red, green and blue that a full shadow takes away."""
SHADOW_SPREAD = 1.2
"""A ball's shadow is longer than the ball is wide."""


@dataclass(frozen=True)
class Window:
    """A region of the whole view, shown at some size."""

    region: Region
    size: Size

    @property
    def scale(self) -> np.ndarray:
        return np.divide(self.size, np.subtract(self.region[2:], self.region[:2]))

    def of(self, camera: Camera) -> Camera:
        left, top, right, bottom = self.region
        return camera.cropped(left, top, right - left, bottom - top).stretched(*self.size)

    def boxes_in_it(self, boxes: np.ndarray) -> np.ndarray:
        return (boxes - self.region[:2] * 2) * np.tile(self.scale, 2)

    def reached_by(self, boxes: np.ndarray) -> np.ndarray:
        left, top, right, bottom = self.region
        reached = (boxes[:, 0] < right) & (boxes[:, 1] < bottom) & (boxes[:, 2] > left) & (boxes[:, 3] > top)
        return np.flatnonzero(reached)


class Sprites:
    """Capsules (figures, parts) as a camera sees them, less the figures that reach behind it."""

    def __init__(self, figures: np.ndarray, camera: Camera, sun: np.ndarray) -> None:
        balls, valid = _project_balls(camera, figures["ends_m"], figures["radii_m"])
        far_first = np.argsort(-balls[:, 0, 0, 3], kind="stable")
        self.rows = far_first[valid[far_first].all(axis=(1, 2))]
        """Where each sprite stands in `figures`."""
        self._balls, self._colours = balls[self.rows], figures["colour"][self.rows]
        self.part_boxes = _capsule_boxes(self._balls[..., :2], self._balls[..., 2:3])
        self.boxes = union(self.part_boxes)
        self._light = camera.rotation @ sun
        self._shadow_discs_m, self._shadow_part_boxes = _shadows(figures, camera, sun)
        self._shadow_boxes = union(self._shadow_part_boxes)

    def cast_shadows(
        self, window: Window, image: np.ndarray, shade: np.ndarray, ground_m: np.ndarray
    ) -> None:
        near = window.reached_by(self._shadow_boxes)
        boxes = window.boxes_in_it(self._shadow_part_boxes[near]).reshape(-1, 4)
        fill_shadows(image, shade, ground_m, self._shadow_discs_m[near].reshape(-1, 2, 3), boxes, SHADOW_TINT)

    def draw(
        self, window: Window, image: np.ndarray, distance_m: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the sprites with pixels in the window, and the visibility of each and its first part."""
        near = window.reached_by(self.boxes)
        if not len(near):
            return near, np.empty((2, 0))
        balls, scale = self._balls[near], window.scale
        balls[..., :2] = (balls[..., :2] - window.region[:2]) * scale
        balls[..., 2] *= scale[0]
        boxes = window.boxes_in_it(self.part_boxes[near])
        shares = np.array(fill_capsules(image, distance_m, balls, boxes, self._colours[near], self._light))
        inside = ~np.isnan(shares[0])
        return near[inside], shares[:, inside]


def union(boxes: np.ndarray) -> np.ndarray:
    """The box around each row of boxes (n, parts, 4)."""
    # Reducing over the first axis is several times faster.
    sides = np.ascontiguousarray(boxes.transpose(1, 2, 0))
    return np.vstack([sides[:, :2].min(axis=0), sides[:, 2:].max(axis=0)]).T


def _project_balls(
    camera: Camera, centres_m: np.ndarray, radii_m: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of x, y (from the picture's edge) and radius in pixels, then distance and radius in metres."""
    pixels, valid = camera.project(centres_m)
    x_m, y_m, z_m = np.tensordot(camera.rotation, centres_m - camera.position_m, (1, -1))
    x_px, y_px = pixels[..., 0], pixels[..., 1]
    # Any lens scales a ring about its axis evenly. The small terms give the limit on the axis itself.
    ring_px = np.hypot(x_px - camera.centre_px[0], y_px - camera.centre_px[1]) + 1e-6 * camera.focal_px[0]
    ring_m = np.hypot(x_m, y_m) + 1e-6 * np.abs(z_m) + 1e-12
    columns = x_px + 0.5, y_px + 0.5, radii_m * ring_px / ring_m, np.hypot(ring_m, z_m), radii_m
    return np.stack(columns, axis=-1), valid


def _capsule_boxes(ends_px: np.ndarray, reach_px: np.ndarray) -> np.ndarray:
    low, high = ends_px - reach_px, ends_px + reach_px
    return np.dstack([np.minimum(low[:, :, 0], low[:, :, 1]), np.maximum(high[:, :, 0], high[:, :, 1])])


def _shadows(figures: np.ndarray, camera: Camera, sun: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each capsule's two discs on the ground (x, y, radius), and a box of pixels that holds its shadow."""
    ends_m = figures["ends_m"] - figures["ends_m"][..., 2:] * (sun / sun[2])
    radii_m = SHADOW_SPREAD * figures["radii_m"][..., None]
    pixels, valid = camera.project(ends_m)
    # How far a step on the ground can move a pixel, taken once a figure, with room for perspective.
    stepped, _ = camera.project(ends_m[:, :1, 0] + [(0.01, 0, 0), (0, 0.01, 0)])
    px_per_m = 1.5 * np.linalg.norm(stepped - pixels[:, :1, 0], axis=1) / 0.01
    boxes = _capsule_boxes(pixels + 0.5, (radii_m + PENUMBRA_M / 2) * px_per_m[:, None, None])
    in_front = valid.all(axis=(1, 2))
    return np.concatenate([ends_m[..., :2], radii_m], axis=-1)[in_front], boxes[in_front]
