"""A picture with depth, and the drawing of capsules and their shadows onto it."""

from dataclasses import dataclass

import numpy as np

from footfall.site import Camera
from footfall_server.simulation.raster import fill_capsules, fill_shadows

SHADOW_TINT = np.array([0.36, 0.33, 0.24], np.float32)
"""The share of red, green and blue that a full shadow takes away."""


@dataclass(frozen=True)
class Canvas:
    camera: Camera
    sun: np.ndarray
    """The unit vector towards it."""
    image: np.ndarray
    distance_m: np.ndarray
    ground_m: np.ndarray
    """The x and y of the sunlit ground that each pixel shows. NaN where it shows anything else."""

    def copy(self) -> "Canvas":
        return Canvas(self.camera, self.sun, self.image.copy(), self.distance_m.copy(), self.ground_m)

    def may_show(self, places_m: np.ndarray, height_m: float, radius_m: float) -> np.ndarray:
        """A cheap test of which figures standing at `places_m`, or their shadows, can reach this picture."""
        feet_m, tops_m = (np.insert(places_m, 2, z_m, axis=1) for z_m in (0, height_m))
        centres_m = np.stack([feet_m, tops_m, self._shadow_of(tops_m)], axis=1)
        balls, valid = project_balls(self.camera, centres_m, np.full(centres_m.shape[:2], radius_m))
        left, top, right, bottom = bounds(balls).T
        reaches = (right > 0) & (bottom > 0) & (left < self.camera.width_px) & (top < self.camera.height_px)
        return valid.any(axis=1) & (reaches | ~valid.all(axis=1))

    def _shadow_of(self, points_m: np.ndarray) -> np.ndarray:
        return points_m - points_m[..., 2:] * self.sun / self.sun[2]

    def cast_shadows(self, figures: np.ndarray) -> np.ndarray:
        """Darken the ground behind capsules (figures, parts). Returns each pixel's share of shadow."""
        ends_m = self._shadow_of(figures["ends_m"]).reshape(-1, 2, 3)
        # A ball's shadow is longer than the ball is wide.
        radii_m = figures["radii_m"].reshape(-1, 2) * 1.2
        balls, valid = project_balls(self.camera, ends_m, 2 * radii_m + 0.05)
        valid = valid.all(axis=1) & radii_m.any(axis=1)
        shade = np.zeros(self.distance_m.shape, np.float32)
        discs_m = np.dstack([ends_m[valid, :, :2], radii_m[valid]])
        fill_shadows(self.image, shade, self.ground_m, discs_m, bounds(balls[valid]), SHADOW_TINT)
        return shade

    def draw(self, figures: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Draw capsules (figures, parts).

        Returns their boxes (figures, parts, 4), and for each figure the share of its pixels in this picture
        that nothing hides. A figure that reaches behind the camera is left out, and its share is NaN, like
        that of one outside the picture.
        """
        balls, valid = project_balls(self.camera, figures["ends_m"], figures["radii_m"])
        far_first = np.argsort(-balls[:, 0, 0, 3], kind="stable")
        order = far_first[valid[far_first].all(axis=(1, 2))]
        boxes, colours = bounds(balls), np.ascontiguousarray(figures["colour"])
        light = self.camera.rotation @ self.sun
        shown, covered = fill_capsules(self.image, self.distance_m, order, balls, boxes, colours, light)
        return boxes, shown / np.where(covered, covered, np.nan)


def project_balls(
    camera: Camera, centres_m: np.ndarray, radii_m: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of x, y and radius in pixels, then distance and radius in metres; and which are valid."""
    pixels, valid = camera.project(centres_m)
    local_m = (centres_m - camera.position_m) @ camera.rotation.T
    # Any lens scales a ring about its axis evenly. The small terms give the limit on the axis itself.
    ring_px = np.linalg.norm(pixels - camera.centre_px, axis=-1) + 1e-6 * camera.focal_px[0]
    ring_m = np.linalg.norm(local_m[..., :2], axis=-1) + 1e-6 * np.abs(local_m[..., 2]) + 1e-12
    columns = pixels[..., 0], pixels[..., 1], radii_m * ring_px / ring_m, np.linalg.norm(local_m, axis=-1)
    return np.stack([*columns, radii_m], axis=-1), valid


def bounds(balls: np.ndarray) -> np.ndarray:
    """The box around each group of balls (..., group, 5). In boxes, 0 is the picture's edge."""
    centres, radii = balls[..., :2] + 0.5, balls[..., 2:3]
    return np.concatenate([(centres - radii).min(axis=-2), (centres + radii).max(axis=-2)], axis=-1)
