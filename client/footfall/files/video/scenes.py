"""Whole pictures. A scene fixes its size at the first frame."""

import math
from collections.abc import Mapping

import numpy as np

from footfall.files.video import drawing, shapes, views
from footfall.files.video.floor_plan import FloorPlan, plan_bounds_m
from footfall.files.video.layout import GAP, TITLE_HEIGHT, Size, arrange, fit
from footfall.files.video.trails import Trails
from footfall.images import resize, size_of
from footfall.results import Result
from footfall.site import Layout, Site

Images = Mapping[str, np.ndarray]

_LONGEST_SIDE = 1920
_SIZE_WITHOUT_IMAGES = 1280, 720


class BoxScene:
    """One camera's view, at its own size up to 1920 pixels. Without images, the boxes on a dark ground."""

    def __init__(self, images: Images, layout: Layout | None = None) -> None:
        self._trails, self._layout = Trails(), layout or Layout()
        self._has_images = bool(images)
        self._source_size = size_of(next(iter(images.values()))) if images else (640, 360)
        self._shapes_size = self._layout.frame_px or (self._source_size if images else None)
        longest = min(max(*self._source_size, 320), _LONGEST_SIDE)
        self._size = fit(self._source_size, (longest, longest)) if images else _SIZE_WITHOUT_IMAGES

    def draw(self, frame: int, result: Result, images: Images) -> np.ndarray:
        tracks = result.tracks
        boxes = np.empty((0, 4)) if tracks.boxes is None else tracks.boxes
        if images:
            image = next(iter(images.values()))
            picture, self._source_size = _own_copy(image, self._size), size_of(image)
        else:
            picture = drawing.filled(*self._size, drawing.PANEL)
        if not self._has_images:
            # The frame's size is unknown, so the view widens to every box.
            excess = (boxes[:, 2:].max(axis=0, initial=0) / self._source_size).max()
            if excess > 1:
                width = math.ceil(self._source_size[0] * excess * 1.1)
                self._source_size = width, width * 9 // 16
        scale = np.divide(self._size, self._source_size)
        shapes_scale = np.divide(self._size, self._shapes_size or self._source_size)
        shapes.draw(picture, self._layout, result, lambda shape: shape.points * shapes_scale)
        self._trails.update(
            result.time_s, tracks.ids, np.column_stack([boxes[:, ::2].mean(axis=1), boxes[:, 3]])
        )
        views.draw_boxes(
            picture, tracks, boxes * np.tile(scale, 2), self._trails, self._trails.points * scale
        )
        drawing.caption(picture, _status(frame, result), min(max(self._size[1] // 44, 12), 20))
        return picture


class FloorScene:
    """The cameras' views beside the floor plan. Without a site, the plan widens to everyone seen."""

    def __init__(self, layout: Layout | None, images: Images) -> None:
        self._trails, self._layout = Trails(), layout or Layout()
        site = layout if isinstance(layout, Site) else None
        self._cameras = site.cameras if site else ()
        self._floor_m = np.transpose([site.floor.x_m, site.floor.y_m]) if site else None
        sizes = {name: size_of(image) for name, image in images.items()}
        if site and images:
            sizes = {camera.name: (camera.width_px, camera.height_px) for camera in site.cameras}
        plan_aspect = 1.5
        if self._floor_m is not None:
            plan_aspect = float(np.divide(*np.ptp(plan_bounds_m(self._floor_m, self._cameras), axis=0)))
        self._tiles, self._plan_tile = arrange(sizes, plan_aspect)
        self._scaled = {c.name: c.stretched(*self._tiles[c.name].size) for c in self._cameras if images}
        self._plan = self._new_plan(
            np.array([[0.0, 0], [10, 10]]) if self._floor_m is None else self._floor_m
        )
        rows, columns = self._plan_tile.window
        self._ground = drawing.filled(columns.stop + GAP, rows.stop + GAP, drawing.BACKGROUND)
        end = drawing.text(self._ground, "Footfall", 2 * GAP, TITLE_HEIGHT // 2, 18, drawing.TEXT)
        if site:
            drawing.text(self._ground, site.name[:24], end + 14, TITLE_HEIGHT // 2 + 1, 15, drawing.MUTED)

    def draw(self, frame: int, result: Result, images: Images) -> np.ndarray:
        tracks = result.tracks
        positions_m = np.empty((0, 2)) if tracks.positions_m is None else tracks.positions_m
        self._trails.update(result.time_s, tracks.ids, positions_m)
        picture = self._ground.copy()
        for name, tile in self._tiles.items():
            if name in images:
                view = _own_copy(images[name], tile.size)
                if name in self._scaled:
                    views.draw_floor_tracks(view, self._scaled[name], tracks, positions_m, self._trails)
            else:
                view = drawing.filled(*tile.size, drawing.PANEL)
            drawing.caption(view, name if name in images else f"{name}  ·  no frame", 13)
            picture[tile.window] = view
        if not self._cameras and len(positions_m):
            self._widen_plan(positions_m)
        plan = self._plan.image.copy()
        shapes.draw(plan, self._layout, result, self._plan.outline)
        picture[self._plan_tile.window] = self._plan.draw(plan, tracks, positions_m, self._trails)
        status = _status(frame, result)
        left = picture.shape[1] - 2 * GAP - drawing.text_width(status, 15)
        drawing.text(picture, status, left, TITLE_HEIGHT // 2 + 1, 15, drawing.TEXT)
        return picture

    def _new_plan(self, floor_m: np.ndarray) -> FloorPlan:
        return FloorPlan(floor_m, self._cameras, *self._plan_tile.size)

    def _widen_plan(self, positions_m: np.ndarray) -> None:
        low_m, high_m = positions_m.min(axis=0), positions_m.max(axis=0)
        if self._floor_m is not None:
            if (low_m >= self._floor_m[0]).all() and (high_m <= self._floor_m[1]).all():
                return
            low_m, high_m = np.minimum(low_m, self._floor_m[0] + 2), np.maximum(high_m, self._floor_m[1] - 2)
        self._floor_m = np.array([low_m, high_m], float) + np.array([[-2], [2]])
        self._plan = self._new_plan(self._floor_m)


def empty_scene() -> np.ndarray:
    picture = drawing.filled(640, 360, drawing.PANEL)
    drawing.caption(picture, "No frame was tracked", 16)
    return picture


def _status(frame: int, result: Result) -> str:
    count = len(result.tracks)
    return f"{count:,} {'person' if count == 1 else 'people'}  ·  frame {frame}"


def _own_copy(image: np.ndarray, size: Size) -> np.ndarray:
    resized = resize(image, size)
    return resized.copy() if resized is image else resized
