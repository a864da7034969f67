"""Where people spent their time, as a picture."""

from collections.abc import Callable, Mapping
from pathlib import Path

import cv2
import numpy as np

from footfall.files.video import drawing, shapes
from footfall.files.video.floor_plan import FloorPlan
from footfall.files.video.layout import fit
from footfall.images import resize
from footfall.results import Result
from footfall.site import Layout, Site
from footfall.site.picture import save_picture

SIZE = 1280, 960
CELL_M, CELL_HEIGHTS = 0.05, 0.04
BLUR_CELLS = 5
LONGEST_STEP_S = 1.0
LOOSE_PLACES = 200_000

ToPixels = Callable[[np.ndarray], np.ndarray]


class HeatMapWriter:
    """Over the floor plan, or for boxes over the first frame. It is drawn when the run ends."""

    def __init__(self, path: Path, layout: Layout | None) -> None:
        self.needs_images = True
        self._path, self._layout = path, layout or Layout()
        self._parts: list[np.ndarray] = []
        """Rows of x, y and seconds."""
        self._loose = 0
        self._cell = 0.0
        self._backdrop: tuple[np.ndarray, tuple[int, int]] | None = None
        self._last: Result | None = None

    def write(self, frame: int, result: Result, images: Mapping[str, np.ndarray] | None = None) -> None:
        if result.drop:
            return
        places, boxes = result.tracks.positions_m, result.tracks.boxes
        if self.needs_images and images and boxes is not None:
            image = next(iter(images.values()))
            size = image.shape[1], image.shape[0]
            self._backdrop = resize(image, fit(size, SIZE)) // 2, size
        if boxes is not None:
            places = np.column_stack([boxes[:, ::2].mean(axis=1), boxes[:, 3]])
        if self._last and places is not None and len(places):
            self._cell = self._cell or (
                CELL_M if boxes is None else CELL_HEIGHTS * np.median(boxes[:, 3] - boxes[:, 1])
            )
            step_s = np.clip(result.time_s - self._last.time_s, 0, LONGEST_STEP_S)
            self._parts.append(np.insert(places, 2, step_s, axis=1))
            self._loose += len(places) + 50
            if self._loose > LOOSE_PLACES:
                self._gather()
        self._last, self.needs_images = result, False

    def close(self, *, completed: bool) -> None:
        if not (self._last or completed):
            return
        spent = np.vstack([np.empty((0, 3)), *self._parts])
        on_floor = self._last and self._last.tracks.boxes is None
        picture, to_pixels = self._plan(spent[:, :2]) if on_floor else self._view(spent[:, :2])
        height, width = picture.shape[:2]
        x, y = to_pixels(spent[:, :2]).T
        seconds = np.histogram2d(y, x, (height, width), ((0, height), (0, width)), weights=spent[:, 2])[0]
        cell_px = float(np.ptp(to_pixels(np.array([[0, 0], [self._cell, 0]]))[:, 0]))
        heat = cv2.GaussianBlur(seconds.astype(np.float32), (0, 0), min(max(BLUR_CELLS * cell_px, 3), 40))
        # The root keeps paths visible beside a spot where someone stood for long.
        heat = np.sqrt(heat.clip(0) / max(heat.max(), 1e-12))[..., None]
        colours = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
        cover = (3 * heat).clip(0, 0.85)
        picture = np.ascontiguousarray(picture * (1 - cover) + colours * cover, np.uint8)
        own = [shape for shape in self._layout.shapes if bool(shape.points_m) == bool(on_floor)]
        scale = (
            1
            if on_floor or not (self._backdrop and self._layout.frame_px)
            else np.divide(self._backdrop[1], self._layout.frame_px)
        )
        shapes.draw(
            picture,
            self._layout,
            self._last,
            lambda one: to_pixels(one.points * scale) if one in own else None,
        )
        drawing.caption(picture, f"Time spent: {spent[:, 2].sum() / 60:,.1f} person-minutes", 16)
        save_picture(self._path, picture)

    def _gather(self) -> None:
        """Memory then follows the area, not the length of the run."""
        spent = np.vstack(self._parts)
        cells, rows = np.unique((spent[:, :2] / self._cell).round() @ (1, 1j), return_inverse=True)
        places = np.column_stack([cells.real, cells.imag]) * self._cell
        self._parts, self._loose = [np.column_stack([places, np.bincount(rows, spent[:, 2])])], 0

    def _plan(self, places_m: np.ndarray) -> tuple[np.ndarray, ToPixels]:
        if isinstance(site := self._layout, Site):
            plan = FloorPlan(site.floor.corners_m, site.cameras, *SIZE)
        else:
            places_m = places_m if len(places_m) else np.zeros((1, 2))
            plan = FloorPlan(np.array([places_m.min(axis=0) - 1, places_m.max(axis=0) + 1]), (), *SIZE)
        return plan.image, plan.to_pixels

    def _view(self, places: np.ndarray) -> tuple[np.ndarray, ToPixels]:
        width, height = np.ceil(places.max(axis=0, initial=100) * 1.05).astype(int).tolist()
        picture, size = self._backdrop or (
            drawing.filled(*fit((width, height), SIZE), drawing.PANEL),
            (width, height),
        )
        scale = np.divide(picture.shape[1::-1], size)
        return picture, lambda points: points * scale
