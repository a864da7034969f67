"""The picture that `footfall site check` writes: the floor's grid in every view, beside its coverage."""

import math
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from footfall.errors import InputError
from footfall.files.video import drawing
from footfall.files.video.floor_plan import FloorPlan
from footfall.images import resize
from footfall.site.camera import Camera
from footfall.site.coverage import BODY_HEIGHTS_M, Coverage
from footfall.site.model import Floor

CELL_PX = np.array([640, 480])
GAP_PX = 8
MOST_GRID_LINES = 40
GRID_STEPS_M = (1, 2, 5, 10, 25)
GRID_COLOUR = (90, 255, 200)
BORDER_COLOUR = (255, 214, 64)
COVERAGE_COLOURS = {
    "no camera": (150, 48, 58),
    "one": (150, 120, 44),
    "two": (44, 120, 92),
    "three or more": (44, 100, 150),
}


def site_picture(coverage: Coverage, images: Mapping[str, np.ndarray]) -> np.ndarray:
    """`images` are RGB, by camera name. A camera without one is drawn over a blank."""
    site = coverage.site
    panels = [
        _plan(coverage),
        *(_view(camera, site.floor, images.get(camera.name)) for camera in site.cameras),
    ]
    columns = math.ceil(math.sqrt(len(panels)))
    step_px = CELL_PX + GAP_PX
    width, height = step_px * (columns, math.ceil(len(panels) / columns)) + GAP_PX
    picture = drawing.filled(width, height, drawing.BACKGROUND)
    for index, panel in enumerate(panels):
        left, top = (
            step_px * (index % columns, index // columns) + GAP_PX + (CELL_PX - panel.shape[1::-1]) // 2
        )
        picture[top : top + panel.shape[0], left : left + panel.shape[1]] = panel
    return picture


def save_picture(path: Path, picture: np.ndarray) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise InputError(f"cannot write {path}: its name must end in .png or .jpg")
    path.write_bytes(cv2.imencode(path.suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))[1].tobytes())


def _plan(coverage: Coverage) -> np.ndarray:
    floor = coverage.site.floor
    plan = FloorPlan(floor.corners_m, coverage.site.cameras, *CELL_PX.tolist())
    (left, bottom), (right, top) = plan.to_pixels(floor.corners_m).round().astype(int)
    colours = np.array(list(COVERAGE_COLOURS.values()), np.uint8)
    cells = colours[np.minimum(coverage.seen.sum(axis=0), len(colours) - 1)[::-1]]
    area = plan.image[top : bottom + 1, left : right + 1]
    cv2.addWeighted(area, 0.5, cv2.resize(cells, area.shape[1::-1]), 0.9, 0, area)
    x = drawing.text(plan.image, "Seen by", 14, 16, 14, drawing.MUTED)
    for words, colour in COVERAGE_COLOURS.items():
        cv2.circle(plan.image, (x + 20, 16), 6, colour, cv2.FILLED, cv2.LINE_AA)
        x = drawing.text(plan.image, words, x + 32, 16, 14, drawing.TEXT)
    posts_m = _posts_m(floor)
    for index, (post_m, pixel) in enumerate(zip(posts_m, plan.to_pixels(posts_m), strict=True)):
        _label_post(plan.image, index, post_m, pixel)
    return plan.image


def _view(camera: Camera, floor: Floor, image: np.ndarray | None) -> np.ndarray:
    size_px = np.array([camera.width_px, camera.height_px])
    width, height = np.ceil(size_px * (CELL_PX / size_px).min() - 1e-6).astype(int).tolist()
    if image is None:
        view = drawing.filled(width, height, drawing.PANEL)
    else:
        camera = camera.resized(image.shape[1], image.shape[0])
        view = resize(image, (width, height)).copy()
    camera = camera.stretched(width, height)

    ruled = view.copy()
    step_m = _grid_step_m(floor)
    for axis in 0, 1:
        low_m, high_m = floor.corners_m[:, axis]
        inner_m = np.arange(math.ceil(low_m / step_m), high_m / step_m) * step_m
        for lines_m, colour, thickness in (inner_m, GRID_COLOUR, 1), ((low_m, high_m), BORDER_COLOUR, 2):
            for line_m in lines_m:
                ends_m = np.insert(floor.corners_m, 2, 0, axis=1)
                ends_m[:, axis] = line_m
                _draw_segment(ruled, camera, ends_m, colour, thickness)
    cv2.addWeighted(ruled, 0.7, view, 0.3, 0, view)
    for index, post_m in enumerate(_posts_m(floor)):
        ends_m = np.array([(*post_m, 0), (*post_m, BODY_HEIGHTS_M[-1])])
        _draw_segment(view, camera, ends_m, drawing.colour_of(index), 2)
        if camera.sees(ends_m[1]):
            _label_post(view, index, post_m, camera.project(ends_m[1])[0] - (0, 8))
    drawing.caption(view, f"{camera.name}, {step_m:g} m grid", 15)
    return view


def _grid_step_m(floor: Floor) -> float:
    return next(step_m for step_m in GRID_STEPS_M if floor.size_m.max() <= step_m * MOST_GRID_LINES)


def _posts_m(floor: Floor) -> np.ndarray:
    """Four crossings of the grid, at which each view shows a post as tall as a person."""
    shares = np.array([(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)])
    step_m = _grid_step_m(floor)
    crossings_m = np.round((floor.origin_m + shares * floor.size_m) / step_m) * step_m + 0.0  # No -0.
    return crossings_m.clip(*floor.corners_m)


def _label_post(image: np.ndarray, index: int, post_m: np.ndarray, pixel: np.ndarray) -> None:
    words, centre = "{:g}, {:g}".format(*post_m), pixel.round().astype(int).tolist()
    drawing.chip(image, words, centre, 13, drawing.BACKGROUND, drawing.colour_of(index))


def _draw_segment(
    image: np.ndarray, camera: Camera, ends_m: np.ndarray, colour: drawing.Colour, thickness: int
) -> None:
    """A straight line in the site is a curve in the image, and part of it may be behind the camera."""
    pixels, valid = camera.project(np.linspace(ends_m[0], ends_m[1], 200))
    valid &= np.abs(pixels).max(axis=1) < 10 * CELL_PX.max()
    drawing.lines(image, [drawing.fixed_point(pixels[valid])], colour, thickness)
