"""Where people stand in the coordinates of a shape, whichever kind of track they have."""

import numpy as np

from footfall.errors import InputError
from footfall.images import Size, same_aspect
from footfall.site import Camera, Layout, Site
from footfall.site.shapes import Shape

MARGIN_M = 0.3
"""How far past a line, or out of a zone, someone must be for it to count. Sway and noise stay within it."""
PERSON_HEIGHT_M = 1.75


class Anchors:
    """One frame's boxes (n, 4) or floor positions (n, 2). A box stands at the middle of its lower edge."""

    def __init__(
        self, layout: Layout, places: np.ndarray, frame_size: Size | None, first_size: Size | None
    ) -> None:
        self._layout, self._places = layout, np.asarray(places, float)
        self._frame_size, self._first_size = frame_size, first_size
        self._known: dict[object, tuple[np.ndarray, np.ndarray]] = {}

    def of(self, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
        """Points (n, 2), NaN where there is none, and each one's margin."""
        if (space := (bool(shape.points_m), shape.camera)) not in self._known:
            self._known[space] = self._in_space_of(shape)
        return self._known[space]

    def _in_space_of(self, shape: Shape) -> tuple[np.ndarray, np.ndarray]:
        places, on_floor = self._places, self._places.shape[1] == 2
        camera = self._layout.camera_of(shape) if shape.points_px and isinstance(self._layout, Site) else None
        if shape.points_m and on_floor:
            return places, np.full(len(places), MARGIN_M)
        if on_floor and camera:
            return _seen_by(camera, places)
        if on_floor or shape.points_m:
            kinds = ("pixels", "floor positions") if on_floor else ("metres", "boxes")
            raise InputError("{} is in {}, but this stream tracks {}".format(shape.name, *kinds))
        size = (camera.width_px, camera.height_px) if camera else self._layout.frame_px or self._first_size
        if size and self._frame_size:
            if not same_aspect(size, self._frame_size):
                raise InputError(
                    "{} was drawn for {}×{}, and the frame is {}×{}, which is another aspect ratio".format(
                        shape.name, *size, *self._frame_size
                    )
                )
            places = places * size[0] / self._frame_size[0]
        feet = np.column_stack([(places[:, 0] + places[:, 2]) / 2, places[:, 3]])
        return feet, (places[:, 3] - places[:, 1]) * (MARGIN_M / PERSON_HEIGHT_M)


def _seen_by(camera: Camera, positions_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points_m = np.insert(positions_m, 2, 0, axis=1)
    pixels, valid = camera.project(points_m)
    margins = MARGIN_M * camera.focal_px[0] / np.linalg.norm(points_m - camera.position_m, axis=1)
    return np.where(valid[:, None], pixels, np.nan), margins


def outside_by(polygon: np.ndarray, points: np.ndarray, reach: np.ndarray | float = 0.0) -> np.ndarray:
    """Each point's distance from the polygon: 0 inside it, and infinite if clearly beyond `reach`."""
    reach = np.reshape(reach, (-1, 1))
    near = ((points >= polygon.min(axis=0) - reach) & (points <= polygon.max(axis=0) + reach)).all(axis=1)
    distances = np.full(len(points), np.inf)
    if near.any():
        (x, y), (dx, dy) = (
            (points[near, None] - polygon).T,
            (np.roll(polygon, -1, axis=0) - polygon).T[..., None],
        )
        crossed = ((y < 0) != (y < dy)) & ((x * dy < y * dx) == (dy > 0))
        along = ((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-18)).clip(0, 1)
        to_edge = np.hypot(x - along * dx, y - along * dy).min(axis=0)
        distances[near] = np.where(crossed.sum(axis=0) % 2, 0, to_edge)
    return distances
