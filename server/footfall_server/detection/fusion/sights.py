"""A box as lines of sight, which frees the rest of the fusion from lenses and from how a camera hangs."""

import numpy as np

from footfall.site import Camera

SIGHT = np.dtype(
    [
        ("camera", np.int64),
        ("row", np.int64),  # among that camera's boxes
        ("box", float, 4),
        ("azimuth", float),
        ("ahead", float, 2),  # the same direction, as a unit vector on the floor
        ("foot", float, 2),  # unit rays in the upright plane through `ahead`: outwards, upwards
        ("head", float, 2),
        ("width", float),  # in radians
        ("foot_cut", np.bool_),  # by the image's edge
        ("head_cut", np.bool_),
        ("side_cut", np.bool_),
        ("evidence", float),  # the logit of the score
    ],
    align=True,
)

_EDGE = 0.012
"""A box that ends within this share of the image from its edge may go on beyond it."""
_SUREST = 0.99


def _outline_points(camera: Camera, boxes: np.ndarray) -> np.ndarray:
    """(5, n, 2): each box's centre, and where the upright and the level line through it leave the box."""
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    raised, _ = camera.project(camera.position_m + camera.rays(centres)[0] + (0, 0, 1e-3))
    up = raised - centres - (0, 1e-9)
    points = [centres]
    for direction in up, up[:, ::-1] * (1, -1):
        reach = direction / np.abs(direction / halves).max(axis=1, keepdims=True)
        points += [centres + reach, centres - reach]
    return np.array(points)


def sights_of(index: int, camera: Camera, boxes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """In order of azimuth. `boxes` are in the pixels of the calibration."""
    size = np.array([camera.width_px, camera.height_px])
    boxes = boxes.clip(0, np.tile(size, 2))
    rows = np.flatnonzero((boxes[:, 2:] - boxes[:, :2] >= 1).all(axis=1) & (scores > 0))
    points = _outline_points(camera, boxes[rows] - 0.5)
    (centre, head, foot, left, right), valid = camera.rays(points)
    _, head_cut, foot_cut, *sides_cut = (np.abs((points + 0.5) / size - 0.5) > 0.5 - _EDGE).any(axis=-1)

    sights = np.zeros(len(rows), SIGHT)
    sights["camera"], sights["row"], sights["box"] = index, rows, boxes[rows]
    sights["azimuth"] = np.arctan2(centre[:, 1], centre[:, 0])
    sights["ahead"] = np.column_stack([np.cos(sights["azimuth"]), np.sin(sights["azimuth"])])
    for name, ray in ("foot", foot), ("head", head):
        upright = np.column_stack([(ray[:, :2] * sights["ahead"]).sum(axis=1), ray[:, 2]])
        sights[name] = upright / np.linalg.norm(upright, axis=1, keepdims=True)
    sights["width"] = np.linalg.norm(left - right, axis=1)
    sights["foot_cut"], sights["head_cut"], sights["side_cut"] = foot_cut, head_cut, np.any(sides_cut, axis=0)
    sure = scores[rows].clip(1 - _SUREST, _SUREST)
    sights["evidence"] = np.log(sure / (1 - sure))
    sights = sights[valid[:3].all(axis=0)]
    return sights[np.argsort(sights["azimuth"], kind="stable")]
