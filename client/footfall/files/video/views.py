"""Tracks drawn on one camera's image."""

import numpy as np

from footfall.files.video import drawing
from footfall.files.video.trails import Trails
from footfall.results import Tracks
from footfall.site import Camera

_ANGLES = np.linspace(0, 2 * np.pi, 17)
# A ring round a person's feet, then the place of the label above the head.
_FIGURE_M = np.vstack([np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES]) * 0.3, [0, 0, 1.85]])
_BOX_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]
_SHORTEST_LABELLED_PX = 20


def draw_boxes(
    image: np.ndarray, tracks: Tracks, boxes: np.ndarray, trails: Trails, trail_pixels: np.ndarray
) -> None:
    """`boxes` are in the pixels of `image`."""
    trails.draw(image, trail_pixels, tapered=True)
    tops = np.column_stack([boxes[:, ::2].mean(axis=1), boxes[:, 1]])
    _draw_people(image, tracks, np.arange(len(tracks)), boxes[:, _BOX_CORNERS], tops)


def draw_floor_tracks(
    image: np.ndarray, camera: Camera, tracks: Tracks, positions_m: np.ndarray, trails: Trails
) -> None:
    """`camera` is scaled to `image`."""
    trail_pixels, valid = camera.project(_on_floor(trails.points))
    trails.draw(image, trail_pixels, valid=valid)
    pixels, valid = camera.project(_on_floor(positions_m)[:, None] + _FIGURE_M)
    _draw_people(image, tracks, np.flatnonzero(valid.all(axis=1)), pixels[:, :-1], pixels[:, -1])


def _draw_people(
    image: np.ndarray, tracks: Tracks, rows: np.ndarray, shapes: np.ndarray, tops: np.ndarray
) -> None:
    """Each shape, and an ID above each top. Nearer people have larger labels, drawn over farther ones."""
    low, high = np.minimum(shapes.min(axis=1), tops), np.maximum(shapes.max(axis=1), tops)
    rows = rows[((high > 0) & (low < image.shape[1::-1])).all(axis=1)[rows]]
    heights = (high - low)[:, 1]
    rows = rows[np.argsort(heights[rows])]
    drawing.outlines(image, tracks.ids[rows], tracks.observed[rows], shapes[rows])
    rows = rows[heights[rows] >= _SHORTEST_LABELLED_PX]
    sizes = np.interp(heights[rows], (30, 100, 400), (9, 12, 17))
    drawing.id_labels(
        image, tracks.ids[rows], tracks.observed[rows], tops[rows] - sizes[:, None] * (0, 0.7), sizes
    )


def _on_floor(positions_m: np.ndarray) -> np.ndarray:
    return np.column_stack([positions_m, np.zeros(len(positions_m))])
