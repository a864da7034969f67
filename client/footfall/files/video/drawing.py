"""Colours, text and lines. Images are RGB, and are drawn on in place."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

Colour = tuple[int, int, int]

BACKGROUND = (13, 17, 23)
PANEL = (22, 27, 35)
FLOOR = (33, 41, 53)
GRID = (46, 56, 71)
OUTLINE = (84, 98, 119)
MUTED = (148, 161, 179)
TEXT = (236, 241, 247)
# Bright enough for dark text, and ordered so that people who arrive together look unlike.
PALETTE: tuple[Colour, ...] = (
    (244, 143, 177),
    (56, 189, 248),
    (251, 146, 60),
    (74, 222, 128),
    (232, 121, 249),
    (250, 220, 40),
    (255, 99, 105),
    (45, 226, 208),
    (160, 140, 255),
    (190, 242, 80),
    (255, 208, 160),
    (110, 155, 255),
    (200, 235, 255),
)
MOST_LABELS = 150
"""In a larger crowd, labels would hide the people."""

_FONT = cv2.FontFace("sans")
_WEIGHT = 500
_FRACTION_BITS = 3
_FARTHEST_PX = 30_000
_SMALLEST_BOLD_PX = 18


def filled(width: int, height: int, colour: Colour) -> np.ndarray:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, cv2.FILLED)


def colour_of(track_id: int) -> Colour:
    return PALETTE[track_id % len(PALETTE)]


def fixed_point(pixels: np.ndarray) -> np.ndarray:
    """Pixels as `lines` and `discs` take them: with a fraction, so that slow walkers do not move in jerks."""
    return (pixels.clip(-_FARTHEST_PX, _FARTHEST_PX) * 2**_FRACTION_BITS).astype(np.int32, order="C")


def lines(
    image: np.ndarray, paths: Sequence[np.ndarray] | np.ndarray, colour: Colour, thickness: int = 1
) -> None:
    cv2.polylines(image, list(paths), False, colour, thickness, cv2.LINE_AA, _FRACTION_BITS)


def disc(image: np.ndarray, centre: np.ndarray, radius_px: float, colour: Colour) -> None:
    radius = round(radius_px * 2**_FRACTION_BITS)
    cv2.circle(image, centre.tolist(), radius, colour, cv2.FILLED, cv2.LINE_AA, _FRACTION_BITS)


def outlines(image: np.ndarray, ids: np.ndarray, observed: np.ndarray, pixels: np.ndarray) -> None:
    """A closed shape (n, points, 2) for each person: solid if observed, thin and dashed if predicted."""
    bold = (np.ptp(pixels, axis=1).max(axis=1) >= _SMALLEST_BOLD_PX) & (len(ids) <= MOST_LABELS)
    columns = ids.tolist(), observed.tolist(), bold.tolist(), fixed_point(pixels)
    for track_id, seen, is_bold, shape in zip(*columns, strict=True):
        if seen:
            lines(image, [shape], colour_of(track_id), 2 if is_bold else 1)
        else:
            lines(image, _dashes(shape), colour_of(track_id))


def _dashes(path: np.ndarray) -> np.ndarray:
    along = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
    count = int(np.clip(along[-1] / 2**_FRACTION_BITS / 10, 4, 80))
    stops = np.linspace(0, along[-1], 2 * count, endpoint=False)
    return np.stack([np.interp(stops, along, side) for side in path.T], 1).astype(np.int32).reshape(-1, 2, 2)


def text(image: np.ndarray, words: str, left: int, middle: int, size: int, colour: Colour) -> int:
    """Returns the x at which the text ends."""
    return cv2.putText(image, words, (left, middle + round(size * 0.37)), colour, _FONT, size, _WEIGHT)[0][0]


@lru_cache(maxsize=4096)
def text_width(words: str, size: int) -> int:
    return cv2.getTextSize((0, 0), words, (0, 0), _FONT, size, _WEIGHT)[2]


def chip(
    image: np.ndarray, words: str, centre: tuple[int, int], size: int, ink: Colour, paper: Colour
) -> None:
    """Words on a plate with round ends, as near to `centre` as the image allows."""
    half = text_width(words, size) // 2
    x = min(max(centre[0], half + size), image.shape[1] - half - size)
    y = min(max(centre[1], size), image.shape[0] - size)
    reach = max(half - size // 3, 0)
    cv2.line(image, (x - reach, y), (x + reach, y), paper, round(size * 1.3), cv2.LINE_AA)
    text(image, words, x - half, y, size, ink)


def caption(image: np.ndarray, words: str, size: int) -> None:
    """A chip in the top left corner."""
    chip(image, words, (0, round(size * 1.25)), size, TEXT, BACKGROUND)


def id_labels(
    image: np.ndarray, ids: np.ndarray, observed: np.ndarray, pixels: np.ndarray, sizes: ArrayLike
) -> None:
    """Each ID, centred on its pixel. Predicted ones are dark."""
    if len(ids) > MOST_LABELS:
        return
    centres = pixels.clip(0, _FARTHEST_PX).round().astype(int)
    columns = ids, observed, centres, np.broadcast_to(sizes, len(ids)).astype(int)
    for track_id, seen, centre, size in zip(*(column.tolist() for column in columns), strict=True):
        colours = (BACKGROUND, colour_of(track_id)) if seen else (colour_of(track_id), BACKGROUND)
        chip(image, str(track_id), centre, size, *colours)
