"""How far each camera's people stand from where the other cameras put them.

A camera is judged against a fusion that leaves it out. Every pairing of one of its boxes with a person of
about that size votes for a turn of the camera, and only the true turn gathers votes frame after frame.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter

from footfall.site import Camera
from footfall_server.detection.fusion.rig import Fused, Rig

WINDOW_S = 7.0
INTERVAL_S = 0.15
CAMERAS_AT_ONCE = 4
WIDEST_TURN_DEG = 15
VOTE_SPREAD_DEG = 1.2
LEAST_VOTES = 15
ROLL_DOUBT = 0.2
"""Shrinks a roll that rests on few people, or on a narrow part of the view."""
KNOCK_DEG, KNOCK_M, FAR_KNOCK_M = 1.8, 0.05, 0.75
"""A camera is named past the first two together, or past the third."""
_SURE = 0.7
_SIZE_TOLERANCE = 0.25
_BINS = np.arange(-WIDEST_TURN_DEG, WIDEST_TURN_DEG + 0.1, 0.5)


def _votes(camera: Camera, sights: np.ndarray, people: np.ndarray) -> np.ndarray:
    """(n, 4): degrees sideways and upwards, the distance, and radians to the left of the view's middle.

    `people` are x, y and stature.
    """
    sights = sights[(sights["evidence"] > 0) & ~sights["side_cut"] & ~sights["head_cut"]]
    dx, dy = (people[:, :2] - camera.position_m[:2]).T[:, :, None]
    out_m, height_m = np.hypot(dx, dy), camera.position_m[2]
    head, foot = np.arctan2(people[:, 2:] - height_m, out_m), np.arctan2(-height_m, out_m)
    seen_head, seen_foot = (np.arctan2(*sights[part].T[::-1]) for part in ("head", "foot"))
    sideways = (np.arctan2(dy, dx) - sights["azimuth"] + np.pi) % (2 * np.pi) - np.pi
    sideways = np.degrees(sideways * np.cos((head + foot) / 2))
    size = (seen_head - seen_foot) / np.maximum(head - foot, 1e-6)
    fits = (size < 1 + _SIZE_TOLERANCE) & (sights["foot_cut"] | (size > 1 - _SIZE_TOLERANCE))
    distances_m = np.broadcast_to(np.hypot(out_m, height_m - 1), size.shape)
    left = np.broadcast_to(-sights["ahead"] @ camera.rotation[0, :2], size.shape)
    votes = np.stack([sideways, np.degrees(head - seen_head), distances_m, left], axis=-1)
    return votes[fits & (np.abs(votes[..., :2]) < WIDEST_TURN_DEG).all(axis=-1)]


def _turn(votes: np.ndarray) -> tuple[float, float] | None:
    """The votes' mode, in degrees and in metres at the people."""
    counts = np.histogram2d(votes[:, 0], votes[:, 1], _BINS)[0]
    peak = np.unravel_index(gaussian_filter(counts, 2 * VOTE_SPREAD_DEG).argmax(), counts.shape)
    mode = _BINS[list(peak)] + 0.25
    weights = np.zeros(len(votes))
    for _ in range(5):
        weights = np.exp(-np.square((votes[:, :2] - mode) / VOTE_SPREAD_DEG).sum(axis=1) / 2)
        if weights.sum() < LEAST_VOTES / 2:
            return None
        mode = np.average(votes[:, :2], axis=0, weights=weights)
    # A roll lifts one side of the view and lowers the other.
    (spread, shared), _ = np.cov(votes[:, 3], votes[:, 1], aweights=weights, bias=True)
    roll_deg = shared / (spread + ROLL_DOUBT / weights.sum())
    moved_deg = np.sqrt(np.square(mode).sum() + roll_deg**2 * spread)
    metres = np.radians(moved_deg) * np.average(votes[:, 2], weights=weights)
    return float(np.linalg.norm([*mode, roll_deg])), float(metres)


class Disagreement:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._cameras = rig, rig.site.cameras
        self._votes: list[deque[tuple[float, np.ndarray]]] = [deque() for _ in self._cameras]
        self._turns: dict[str, tuple[float, float]] = {}
        self._next, self._due_s = 0, -np.inf

    @property
    def metres(self) -> dict[str, float]:
        """Of the cameras that have lately seen enough people in common with others."""
        return {name: turn[1] for name, turn in self._turns.items()}

    @property
    def suspects(self) -> tuple[str, ...]:
        """The camera that agrees least, if it is clearly off. Two cameras cannot tell which of them is."""
        turns = self._turns.items()
        off = {n: deg for n, (deg, m) in turns if (deg > KNOCK_DEG and m > KNOCK_M) or m > FAR_KNOCK_M}
        if off and len(self._cameras) == 2:
            return self._rig.site.camera_names
        return (max(off, key=off.__getitem__),) if off else ()

    def add(self, time_s: float, present: Sequence[bool], fused: Fused) -> None:
        if time_s < self._due_s or sum(present) < 2:
            return
        self._due_s = time_s + INTERVAL_S
        for _ in range(min(CAMERAS_AT_ONCE, len(present))):
            index, self._next = self._next, (self._next + 1) % len(present)
            camera, window = self._cameras[index], self._votes[index]
            if len(own := fused.sights[fused.sights["camera"] == index]):
                rest = self._rig.fuse_sights(fused.sights, [*present[:index], False, *present[index + 1 :]])
                sure = (rest.scores > _SURE) & ((rest.chosen >= 0).sum(axis=1) >= min(2, sum(present) - 1))
                people = np.column_stack([rest.positions_m, rest.statures_m])[sure]
                window.append((time_s, _votes(camera, own, people)))
            while window and window[0][0] < time_s - WINDOW_S:
                window.popleft()
            self._turns.pop(camera.name, None)
            if window and (turn := _turn(np.concatenate([votes for _, votes in window]))):
                self._turns[camera.name] = turn
