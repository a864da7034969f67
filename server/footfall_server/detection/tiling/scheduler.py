"""Which windows of a stream's next frame the detector looks at."""

import math

import numpy as np
from scipy.spatial import KDTree

from footfall.detections import BoxDetections
from footfall.results import Tracks
from footfall_server.detection.tiling.changes import changed_boxes
from footfall_server.detection.tiling.pyramid import Pyramid
from footfall_server.detection.tiling.scales import ScaleMap

SWEEP_S, SWEEP_FRAMES = 1.0, 2
"""A window is looked at at least this often, whichever is longer, if newcomers of its scale are likely."""
DEEP_SWEEP_S, DEEP_SWEEP_FRAMES = 30.0, 60
"""The same for windows finer than anyone in their part of the frame has needed."""
SHORTER_NEWCOMER = 0.75
LEAST_PATCH = 0.4
"""The least height of a patch of change that may be a person, as a share of the shortest one there."""
WORTH_ANOTHER_LOOK = 0.35
WALK_HEIGHTS_PER_S = 1.0
PLACE_ERROR_HEIGHTS = 0.1


class Scheduler:
    """Call `plan` and `learn` in turn, once a frame."""

    def __init__(self, pyramid: Pyramid) -> None:
        self.pyramid = pyramid
        self._scales = ScaleMap(pyramid.frame_size[1])
        self._looked_at_s = np.full(len(pyramid), -np.inf)
        self._time_s: float | None = None
        self._overview: np.ndarray | None = None
        self._boxes, self._velocities = np.empty((0, 4)), np.empty((0, 2))
        self._untracked = np.empty((0, 4))

    def plan(self, time_s: float, overview: np.ndarray | None) -> np.ndarray:
        """The windows to look at, in order. The first frame is looked at in full."""
        before, self._overview = self._overview, overview
        if self._time_s is None:
            return np.arange(len(self.pyramid))
        step_s = time_s - self._time_s
        predicted = self._boxes + np.tile(self._velocities, 2) * min(step_s, SWEEP_S)
        boxes = np.vstack([predicted, self._untracked])
        stride = PLACE_ERROR_HEIGHTS + WALK_HEIGHTS_PER_S * min(step_s, SWEEP_S)
        reach = np.repeat([PLACE_ERROR_HEIGHTS + step_s / 4, stride], [len(predicted), len(self._untracked)])
        chosen = np.zeros(len(self.pyramid), bool)
        self._choose_around(chosen, boxes, np.minimum(reach, stride))
        if before is not None and overview is not None and before.shape == overview.shape:
            explained = _grown(np.vstack([boxes, self._boxes]), np.array(2 * PLACE_ERROR_HEIGHTS))
            people = self._as_people(changed_boxes(before, overview, self.pyramid.frame_size, explained))
            self._choose_around(chosen, people, np.zeros(len(people)))
        self._sweep(chosen, time_s, step_s)
        return np.flatnonzero(chosen)

    def learn(self, time_s: float, looked_at: np.ndarray, found: BoxDetections, tracks: Tracks) -> None:
        assert tracks.boxes is not None
        self._time_s = time_s
        self._looked_at_s[looked_at] = time_s
        self._boxes, self._velocities = tracks.boxes, tracks.velocities
        boxes, scores = np.asarray(found.boxes), np.asarray(found.scores)
        self._untracked = _apart_from(boxes[scores >= WORTH_ANOTHER_LOOK], tracks.boxes)
        # A box that the frame's edge cuts says nothing of its person's height.
        whole = (tracks.boxes[:, 1] > 1) & (tracks.boxes[:, 3] < self.pyramid.frame_size[1] - 1)
        self._scales.learn(tracks.boxes[whole & tracks.observed & (tracks.scores >= 0.5)], time_s)

    def _choose_around(self, chosen: np.ndarray, boxes: np.ndarray, reach: np.ndarray) -> None:
        """Choose a window that holds each person wherever they are within `reach` heights of their box."""
        pyramid = self.pyramid
        levels, grown = pyramid.level_of_boxes(boxes), _grown(boxes, reach)
        centres, slack = (boxes[:, :2] + boxes[:, 2:]) / 2, (grown - boxes)[:, 2:]
        for level in np.unique(levels):
            rows = np.flatnonzero(levels == level)
            if level:  # A finer window that is looked at anyway will do.
                finer = pyramid.nearest(centres[rows], level - 1)
                rows = rows[~(chosen[finer] & pyramid.holds(finer, grown[rows]))]
            nearest = pyramid.nearest(centres[rows], level)
            chosen[nearest] = True
            rows = rows[~pyramid.holds(nearest, grown[rows])]
            for corner in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                chosen[pyramid.nearest(centres[rows] + slack[rows] * corner, level)] = True

    def _as_people(self, patches: np.ndarray) -> np.ndarray:
        """A patch may be only part of someone, so it stands for at least the shortest person there."""
        heights, shortest = patches[:, 3] - patches[:, 1], self._scales.shortest_px(patches)
        likely = heights >= LEAST_PATCH * np.maximum(shortest, self.pyramid.shortest_px)
        halves = np.maximum(heights, shortest)[likely, None] * (0.2, 0.5)
        centres = (patches[likely, :2] + patches[likely, 2:]) / 2
        return np.hstack([centres - halves, centres + halves])

    def _sweep(self, chosen: np.ndarray, time_s: float, step_s: float) -> None:
        pyramid = self.pyramid
        likely = pyramid.levels >= pyramid.level_for(
            SHORTER_NEWCOMER * self._scales.shortest_px(pyramid.regions)
        )
        frames = np.where(
            likely,
            max(SWEEP_FRAMES, math.floor(SWEEP_S / step_s + 1e-3)),
            max(DEEP_SWEEP_FRAMES, math.floor(DEEP_SWEEP_S / step_s)),
        )
        age = (time_s - self._looked_at_s) / step_s
        # Take the oldest early, so that each frame has an equal share; then whatever cannot wait any longer.
        for group in (likely & ~chosen, ~likely & ~chosen):
            idle = np.flatnonzero(group)
            share = round((1 / frames[idle]).sum())
            chosen[idle[np.argsort(-age[idle], kind="stable")[:share]]] = True
        chosen |= age > frames - 0.5


def _grown(boxes: np.ndarray, heights: np.ndarray) -> np.ndarray:
    return boxes + (heights * (boxes[:, 3] - boxes[:, 1]))[:, None] * (-1, -1, 1, 1)


def _apart_from(boxes: np.ndarray, tracked: np.ndarray) -> np.ndarray:
    distances, _ = KDTree(tracked).query(boxes, p=np.inf)
    return boxes[distances > 2 * PLACE_ERROR_HEIGHTS * (boxes[:, 3] - boxes[:, 1])]
