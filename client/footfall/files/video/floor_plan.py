"""The floor from above, with x to the right and y up."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from footfall.files.video import drawing
from footfall.files.video.drawing import fixed_point
from footfall.files.video.trails import Trails
from footfall.results import Tracks
from footfall.site import Camera
from footfall.site.shapes import Shape

_MARGIN_PX = 34
_CAMERA_REACH = 0.2
"""Cameras farther outside the floor than this share of its size are drawn at the plan's edge."""
_PERSON_RADIUS_M = 0.25


def plan_bounds_m(floor_m: np.ndarray, cameras: Sequence[Camera]) -> np.ndarray:
    """The lowest and highest corner of what a plan shows, from the floor's."""
    reach_m = _CAMERA_REACH * np.ptp(floor_m, axis=0).max()
    places_m = np.array([*floor_m, *(camera.position_m[:2] for camera in cameras)])
    places_m = places_m.clip(floor_m[0] - reach_m, floor_m[1] + reach_m)
    return np.array([places_m.min(axis=0), places_m.max(axis=0)])


class FloorPlan:
    """`image` is the empty plan: the floor between two corners, its grid and the cameras."""

    def __init__(self, floor_m: np.ndarray, cameras: Sequence[Camera], width: int, height: int) -> None:
        bounds_m = plan_bounds_m(floor_m, cameras)
        self._size = np.array([width, height])
        self._px_per_m = float(((self._size - 2 * _MARGIN_PX) / np.ptp(bounds_m, axis=0)).min())
        self._centre_m = bounds_m.mean(axis=0)
        self.image = drawing.filled(width, height, drawing.PANEL)
        self._draw_floor(floor_m)
        for camera in cameras:
            self._draw_camera(camera)

    def to_pixels(self, positions_m: np.ndarray) -> np.ndarray:
        return (positions_m - self._centre_m) * (self._px_per_m, -self._px_per_m) + self._size / 2

    def outline(self, shape: Shape) -> np.ndarray | None:
        return self.to_pixels(shape.points) if shape.points_m else None

    def draw(self, image: np.ndarray, tracks: Tracks, positions_m: np.ndarray, trails: Trails) -> np.ndarray:
        """On a copy of the empty plan."""
        pixels = self.to_pixels(positions_m)
        radius_px = _PERSON_RADIUS_M * self._px_per_m
        trails.draw(image, self.to_pixels(trails.points), tapered=True)
        if len(tracks) <= drawing.MOST_LABELS and radius_px >= 3:
            drawing.id_labels(
                image, tracks.ids, tracks.observed, pixels, int(np.clip(1.5 * radius_px, 11, 16))
            )
            return image
        for track_id, seen, centre in zip(tracks.ids, tracks.observed, fixed_point(pixels), strict=True):
            drawing.disc(image, centre, max(radius_px, 3), drawing.colour_of(track_id))
            if not seen:
                drawing.disc(image, centre, max(radius_px, 3) - 1.5, drawing.BACKGROUND)
        return image

    def _draw_floor(self, floor_m: np.ndarray) -> None:
        (left, bottom), (right, top) = self.to_pixels(floor_m).round().astype(int).tolist()
        cv2.rectangle(self.image, (left, top), (right, bottom), drawing.FLOOR, cv2.FILLED)
        step_m = _round_step_m(24 / self._px_per_m)
        for axis in 0, 1:
            first, last = floor_m[:, axis] / step_m
            for line_m in np.arange(math.ceil(first), last) * step_m:
                ends_m = floor_m.copy()
                ends_m[:, axis] = line_m
                start, end = self.to_pixels(ends_m).round().astype(int).tolist()
                cv2.line(self.image, start, end, drawing.GRID)
        cv2.rectangle(self.image, (left, top), (right, bottom), drawing.OUTLINE)
        y, end_x = int(self._size[1]) - 14, 14 + round(step_m * self._px_per_m)
        cv2.line(self.image, (14, y), (end_x, y), drawing.MUTED, 2)
        drawing.text(self.image, f"{step_m:g} m", end_x + 8, y, 12, drawing.MUTED)

    def _draw_camera(self, camera: Camera) -> None:
        """Its name, with a fading beam as wide as its view."""
        place = self.to_pixels(np.array(camera.position_m[:2]))
        x, y = place.clip(_MARGIN_PX, self._size - _MARGIN_PX).round().astype(int).tolist()
        half_deg = math.degrees(math.atan(camera.width_px / 2 / camera.focal_px[0]))
        for radius in range(24, 76, 4):
            lit = self.image.copy()
            arc_deg = -camera.heading_deg, -half_deg, half_deg
            cv2.ellipse(lit, (x, y), (radius, radius), *arc_deg, drawing.MUTED, cv2.FILLED, cv2.LINE_AA)
            cv2.addWeighted(lit, 0.045, self.image, 0.955, 0, self.image)
        drawing.chip(self.image, camera.name[:10], (x, y), 12, drawing.TEXT, drawing.OUTLINE)


def _round_step_m(least_m: float) -> float:
    power = 10.0 ** math.floor(math.log10(least_m))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least_m)
