"""A site's cameras, ready to fuse their boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter
from scipy.spatial import KDTree
from scipy.special import expit

from footfall.detections import BoxDetections
from footfall.site import Camera, Site
from footfall_server.detection.fusion.search import NONE, VIEWPOINT, find_people
from footfall_server.detection.fusion.settings import Settings
from footfall_server.detection.fusion.sights import SIGHT, sights_of

_CELLS = 10_000
_MARGIN_M = 2.0
_HEIGHTS_M = (0.05, 0.9, 1.3, 1.7)
_SMALL_PX = (15, 40)
"""From the first height to the second, a detector goes from missing people to finding them."""


@dataclass(frozen=True, eq=False)
class Fused:
    positions_m: np.ndarray
    scores: np.ndarray
    statures_m: np.ndarray
    sights: np.ndarray
    chosen: np.ndarray
    """(people, cameras): the index in `sights` of each one's box, or -1."""

    @property
    def boxes(self) -> np.ndarray:
        """(people, cameras, 4), in the pixels of the calibration; NaN where there is none."""
        return np.vstack([self.sights["box"], np.full(4, np.nan)])[self.chosen]

    def embeddings(self, found: Sequence[BoxDetections | None]) -> np.ndarray | None:
        """For each person, the sum of their boxes' embeddings at unit length, if the boxes have any."""
        total = None
        for chosen, one in zip(self.chosen.T, found, strict=True):
            if one is not None and one.embeddings is not None:
                looks = np.asarray(one.embeddings)[self.sights["row"][chosen[chosen != NONE]]]
                total = np.zeros((len(chosen), looks.shape[1]), np.float32) if total is None else total
                total[chosen != NONE] += looks / np.linalg.norm(looks, axis=1, keepdims=True).clip(1e-12)
        return total


class Rig:
    def __init__(self, site: Site, settings: Settings = Settings()) -> None:  # noqa: B008
        self.site, self._settings, self._packed = site, settings, settings.packed()
        size_m = site.floor.size_m + 2 * _MARGIN_M
        cell_m = max(np.sqrt(size_m.prod() / _CELLS), 0.1)
        self._grid = np.array([*(site.floor.origin_m - _MARGIN_M), cell_m])
        xs, ys = (self._grid[axis] + np.arange(cell_m / 2, size_m[axis], cell_m) for axis in range(2))
        points_m = np.stack(np.meshgrid(xs, ys, _HEIGHTS_M), axis=-1)
        self._visible = np.stack([_visible(camera, points_m) for camera in site.cameras], axis=-1)
        self._views = np.zeros(len(site.cameras), VIEWPOINT)
        self._views["place"] = [camera.position_m for camera in site.cameras]
        self._views["pixel"] = [1 / camera.focal_px[1] for camera in site.cameras]

    def fuse(self, found: Sequence[BoxDetections | None]) -> Fused:
        """One entry for each camera, in the pixels of its calibration; None for a camera that is missing."""
        parts = (
            sights_of(
                index, camera, np.asarray(one.boxes, float).reshape(-1, 4), np.asarray(one.scores, float)
            )
            for index, (camera, one) in enumerate(zip(self.site.cameras, found, strict=True))
            if one is not None
        )
        sights = np.concatenate([np.empty(0, SIGHT), *parts], dtype=SIGHT)
        return self.fuse_sights(sights, [one is not None for one in found])

    def fuse_sights(self, sights: np.ndarray, present: Sequence[bool]) -> Fused:
        sights, views = sights[np.array(present)[sights["camera"]]], self._views.copy()
        bounds = sights["camera"].searchsorted(np.arange(len(views) + 1))
        views["first"], views["end"], views["present"] = bounds[:-1], bounds[1:], present
        np.maximum.at(views["widest"], sights["camera"], sights["width"])
        people, chosen, gains, accepted = find_people(sights, views, self._visible, self._grid, self._packed)
        people, chosen = people[accepted], chosen[accepted]
        scores = expit(self._settings.score_slope * self._uncrowded(people[:, :2], gains[accepted]))
        keep = self.site.floor.contains(people[:, :2])
        return Fused(people[keep, :2], scores[keep], people[keep, 2], sights, chosen[keep])

    def _uncrowded(self, positions_m: np.ndarray, gains: np.ndarray) -> np.ndarray:
        """Of two people in one place, the weaker is probably made of the other's spare boxes."""
        space_m = self._settings.personal_space_m
        pairs = KDTree(positions_m).query_pairs(space_m, output_type="ndarray")
        gaps_m = np.linalg.norm(positions_m[pairs[:, 0]] - positions_m[pairs[:, 1]], axis=1)
        weaker = pairs[np.arange(len(pairs)), gains[pairs].argmin(axis=1)]
        return gains - np.bincount(weaker, self._settings.crowding_cost * (1 - gaps_m / space_m), len(gains))


def _visible(camera: Camera, points_m: np.ndarray) -> np.ndarray:
    share = camera.sees(points_m).mean(axis=-1)
    distances_m = np.linalg.norm(points_m[..., 1, :] - camera.position_m, axis=-1)
    findable = np.interp(camera.focal_px[1] * _HEIGHTS_M[-1] / distances_m, _SMALL_PX, (0, 1))
    # A box can reach into the image from a person whose middle is outside it.
    return np.where(maximum_filter(share > 0, 5), share * findable, NONE)


def warm_up() -> None:
    """Compile the search, or load it from the cache."""
    nothing = np.empty(0, SIGHT), np.empty(0, VIEWPOINT)
    find_people(*nothing, np.zeros((1, 1, 1)), np.ones(3), Settings().packed())
