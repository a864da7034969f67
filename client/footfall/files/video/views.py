"""Tracks drawn on one camera's image."""

import numpy as np

from footfall.files.video import drawing
from footfall.files.video.trails import Trails
from footfall.results import Tracks
from footfall.site import Camera

_ANGLES = np.linspace(0, 2 * np.pi, 17)
# A ring round a person's feet, then the place of the label above the head.
_FIGURE_M = np.vstack([np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES]) * 0.3, [0, 0, 1.9]])
_BOX_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]


def label_size(image: np.ndarray) -> int:
    return int(np.clip(image.shape[0] / 48, 12, 17))


def draw_boxes(
    image: np.ndarray, tracks: Tracks, boxes: np.ndarray, trails: Trails, trail_pixels: np.ndarray
) -> None:
    """`boxes` are in the pixels of `image`."""
    size, thickness = label_size(image), _thickness(tracks)
    trails.draw(image, trail_pixels, thickness)
    drawing.outlines(image, tracks.ids, tracks.observed, boxes[:, _BOX_CORNERS], thickness)
    above = np.column_stack([boxes[:, ::2].mean(axis=1), boxes[:, 1] - size * 0.8])
    on_image = (boxes[:, 2:] > 0).all(axis=1) & (boxes[:, :2] < image.shape[1::-1]).all(axis=1)
    labelled = on_image & (boxes[:, 3] - boxes[:, 1] >= 1.5 * size)
    drawing.id_labels(image, tracks.ids[labelled], tracks.observed[labelled], above[labelled], size)


def draw_floor_tracks(
    image: np.ndarray, camera: Camera, tracks: Tracks, positions_m: np.ndarray, trails: Trails
) -> None:
    """`camera` is scaled to `image`."""
    size, thickness = label_size(image), _thickness(tracks)
    trail_pixels, valid = camera.project(_on_floor(trails.points))
    trails.draw(image, trail_pixels, 1, valid)

    pixels, valid = camera.project(_on_floor(positions_m)[:, None] + _FIGURE_M)
    feet, heads = pixels[:, :-2].mean(axis=1), pixels[:, -1]
    on_image = (np.maximum(feet, heads) > 0) & (np.minimum(feet, heads) < image.shape[1::-1])
    shown = np.flatnonzero(valid.all(axis=1) & on_image.all(axis=1))
    shown = shown[np.argsort(feet[shown, 1])]  # Nearer people are drawn over farther ones.
    ids, observed = tracks.ids[shown], tracks.observed[shown]
    drawing.outlines(image, ids, observed, pixels[shown, :-1], thickness)
    drawing.id_labels(image, ids, observed, heads[shown] - (0, size * 0.6), size)


def _thickness(tracks: Tracks) -> int:
    return 2 if len(tracks) <= drawing.MOST_LABELS else 1


def _on_floor(positions_m: np.ndarray) -> np.ndarray:
    return np.column_stack([positions_m, np.zeros(len(positions_m))])
