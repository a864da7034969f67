"""The loops over pixels. Each costs the area that it draws inside the picture, however large the view."""

import math

import numpy as np

from footfall_server.tracking.compiler import entry_point, kernel

PENUMBRA_M = 0.06


@kernel
def _pixel_range(low: float, high: float, size: int) -> range:
    return range(int(min(max(low - 1, 0), size)), int(min(max(high + 1, 0), size)))


@kernel
def _outline(ends: np.ndarray) -> tuple[float, ...]:
    """From two rows of x, y and radius: the start, the change in each, and 1 / length squared."""
    dx, dy, growth = ends[1, 0] - ends[0, 0], ends[1, 1] - ends[0, 1], ends[1, 2] - ends[0, 2]
    return ends[0, 0], ends[0, 1], ends[0, 2], dx, dy, growth, 1 / (dx * dx + dy * dy + 1e-12)


@kernel
def _nearest_on_axis(outline: tuple[float, ...], x: float, y: float) -> tuple[float, float, float, float]:
    """How far along the axis the point lies, its offset from there, and the radius there."""
    start_x, start_y, radius, dx, dy, growth, inverse = outline
    x, y = x - start_x, y - start_y
    along = min(max((x * dx + y * dy) * inverse, 0.0), 1.0)
    return along, x - along * dx, y - along * dy, radius + along * growth


@entry_point
def fill_shadows(
    image: np.ndarray,
    shade: np.ndarray,
    ground_m: np.ndarray,
    discs_m: np.ndarray,
    boxes: np.ndarray,
    tint: np.ndarray,
) -> None:
    height, width = shade.shape
    for index in range(len(boxes)):
        outline, box = _outline(discs_m[index]), boxes[index]
        if discs_m[index, 0, 2] == 0:
            continue
        for y in _pixel_range(box[1], box[3], height):
            for x in _pixel_range(box[0], box[2], width):
                if shade[y, x] == 1 or math.isnan(ground_m[y, x, 0]):
                    continue
                _, dx, dy, radius_m = _nearest_on_axis(outline, ground_m[y, x, 0], ground_m[y, x, 1])
                depth = min((radius_m - math.sqrt(dx * dx + dy * dy)) / PENUMBRA_M + 0.5, 1.0)
                # Shadows that overlap are no darker than the darkest of them.
                if depth > shade[y, x]:
                    for channel in range(3):
                        lit = image[y, x, channel] / (1 - shade[y, x] * tint[channel])
                        image[y, x, channel] = min(lit * (1 - depth * tint[channel]) + 0.5, 255.0)
                    shade[y, x] = depth


@entry_point
def fill_capsules(
    image: np.ndarray,
    distance_m: np.ndarray,
    balls: np.ndarray,
    boxes: np.ndarray,
    colours: np.ndarray,
    light: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw figures, far ones first.

    Returns the share of each one's pixels that show (NaN if it has none), and of its first part's.
    """
    height, width = distance_m.shape
    # Figures count from 1 in these two maps, so that untouched pixels cost nothing.
    showing, last_over = np.zeros((height, width), np.int32), np.zeros((height, width), np.int32)
    shown, covered = np.zeros(len(balls) + 1), np.zeros(len(balls) + 1)
    for figure in range(len(balls)):
        for part in range(balls.shape[1]):
            ends, box, colour = balls[figure, part], boxes[figure, part], colours[figure, part]
            if ends[0, 4] == 0:
                continue
            outline = _outline(ends)
            for y in _pixel_range(box[1], box[3], height):
                for x in _pixel_range(box[0], box[2], width):
                    along, dx, dy, radius = _nearest_on_axis(outline, x + 0.5, y + 0.5)
                    if dx * dx + dy * dy >= (radius + 0.5) ** 2:
                        continue
                    offset = math.sqrt(dx * dx + dy * dy)
                    opacity = min(radius - offset + 0.5, 1.0)
                    if opacity >= 0.5 and last_over[y, x] != figure + 1:
                        last_over[y, x] = figure + 1
                        covered[figure + 1] += 1
                    bulge = math.sqrt(max(1 - (offset / radius) ** 2, 0.0))
                    surface_m = ends[0, 3] + along * (ends[1, 3] - ends[0, 3]) - bulge * ends[0, 4]
                    if surface_m > distance_m[y, x]:
                        continue
                    if opacity >= 0.5:
                        distance_m[y, x] = surface_m
                        shown[showing[y, x]] -= 1
                        showing[y, x] = figure + 1
                        shown[figure + 1] += 1
                    facing = (dx * light[0] + dy * light[1]) / max(radius, offset) - bulge * light[2]
                    brightness = 0.62 + 0.2 * bulge + 0.32 * max(facing, -0.3)
                    for channel in range(3):
                        lit = min(colour[channel] * brightness, 255.0)
                        image[y, x, channel] = opacity * lit + (1 - opacity) * image[y, x, channel] + 0.5
    first_part_shown = np.empty(len(balls))
    for figure in range(len(balls)):
        first_part_shown[figure] = _share_clear(
            balls[figure, 0], boxes[figure, 0], distance_m, showing, figure
        )
    return shown[1:] / covered[1:], first_part_shown


@kernel
def _share_clear(
    ends: np.ndarray, box: np.ndarray, distance_m: np.ndarray, showing: np.ndarray, figure: int
) -> float:
    """The share of one capsule's pixels that only the figure's own parts may cover; 0 if it has none."""
    outline, pixels, clear = _outline(ends), 0, 0
    for y in _pixel_range(box[1], box[3], showing.shape[0]):
        for x in _pixel_range(box[0], box[2], showing.shape[1]):
            _, dx, dy, radius = _nearest_on_axis(outline, x + 0.5, y + 0.5)
            # However small it is, it has the pixel under its middle.
            if dx * dx + dy * dy <= max(radius * radius, 0.5):
                pixels += 1
                clear += showing[y, x] == figure + 1 or distance_m[y, x] > ends[0, 3]
    return clear / max(pixels, 1)
