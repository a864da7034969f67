"""The pairs of a truth row and a track row that are close enough to matter to any metric."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from footfall_server.scoring.matching import best_pairs
from footfall_server.scoring.overlaps import overlapping

EPSILON = float(np.finfo(float).eps)
ZERO_SIMILARITY_M = 2.0
"""On the floor, similarity falls from 1 to 0 over this distance, as in MOT15 3D: 0.5 is 1 m."""


@dataclass(frozen=True, slots=True, eq=False)
class Pairs:
    """Pairs of rows, in frame order. Both tables' rows are in frame order too."""

    truth_frames: np.ndarray
    track_frames: np.ndarray
    truth_rows: np.ndarray
    track_rows: np.ndarray
    similarities: np.ndarray

    @classmethod
    def of_boxes(
        cls, truth_frames: np.ndarray, truth: np.ndarray, track_frames: np.ndarray, tracks: np.ndarray
    ) -> "Pairs":
        truth_rows, track_rows = overlapping(truth_frames, truth, track_frames, tracks)
        shared = np.ones(len(truth_rows))
        for low, high in (0, 2), (1, 3):
            end = np.minimum(truth[truth_rows, high], tracks[track_rows, high])
            shared *= (end - np.maximum(truth[truth_rows, low], tracks[track_rows, low])).clip(0)
        union = _areas(truth)[truth_rows] + _areas(tracks)[track_rows] - shared
        ious = shared / np.maximum(union, EPSILON)
        return cls(truth_frames, track_frames, truth_rows, track_rows, ious).where(ious > 0)

    @classmethod
    def of_positions(
        cls, truth_frames: np.ndarray, truth_m: np.ndarray, track_frames: np.ndarray, tracks_m: np.ndarray
    ) -> "Pairs":
        def squares(centres_m: np.ndarray) -> np.ndarray:
            return np.hstack([centres_m - ZERO_SIMILARITY_M / 2, centres_m + ZERO_SIMILARITY_M / 2])

        truth_rows, track_rows = overlapping(truth_frames, squares(truth_m), track_frames, squares(tracks_m))
        closeness = 1 - np.linalg.norm(truth_m[truth_rows] - tracks_m[track_rows], axis=1) / ZERO_SIMILARITY_M
        return cls(truth_frames, track_frames, truth_rows, track_rows, closeness).where(closeness > 0)

    def where(self, keep: np.ndarray) -> "Pairs":
        return replace(
            self,
            truth_rows=self.truth_rows[keep],
            track_rows=self.track_rows[keep],
            similarities=self.similarities[keep],
        )

    def at_least(self, similarity: float) -> "Pairs":
        return self.where(self.similarities >= similarity - EPSILON)

    def among(self, kept_truth: np.ndarray, kept_tracks: np.ndarray) -> "Pairs":
        """The pairs as they are once only the rows in these masks are left in the tables."""
        pairs = self.where(kept_truth[self.truth_rows] & kept_tracks[self.track_rows])
        return Pairs(
            self.truth_frames[kept_truth],
            self.track_frames[kept_tracks],
            kept_truth.cumsum()[pairs.truth_rows] - 1,
            kept_tracks.cumsum()[pairs.track_rows] - 1,
            pairs.similarities,
        )

    def by_frame(self) -> Iterator[tuple[slice, np.ndarray, np.ndarray, tuple[int, int]]]:
        """For each frame with both truth and tracks: its pairs, their places in its matrix, and its shape."""
        frames = np.intersect1d(self.truth_frames, self.track_frames)
        truth_bounds = self.truth_frames.searchsorted([frames, frames + 1])
        track_bounds = self.track_frames.searchsorted([frames, frames + 1])
        bounds = np.vstack([self.truth_rows.searchsorted(truth_bounds), truth_bounds, track_bounds])
        for start, end, first_truth, end_truth, first_track, end_track in bounds.T.tolist():
            own = slice(start, end)
            shape = end_truth - first_truth, end_track - first_track
            yield own, self.truth_rows[own] - first_truth, self.track_rows[own] - first_track, shape

    def best(self, weights: np.ndarray) -> np.ndarray:
        """A mask of each frame's heaviest one-to-one choice."""
        chosen = np.zeros(len(weights), bool)
        for own, rows, columns, shape in self.by_frame():
            chosen[own] = best_pairs(rows, columns, weights[own], shape)
        return chosen


def _areas(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
