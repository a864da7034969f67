"""The fixed windows through which a detector sees a large frame.

Level 0 is full resolution and each further level halves it, until one window holds the frame. A level answers
for people from once to twice the detector's shortest, and its windows overlap by more than such a person.
So everyone is whole, at a height that suits the detector, in the nearest window of their level.
"""

import math

import numpy as np

from footfall.images import Region, Size

# In units of the detector's shortest person: across and down.
OVERLAP = (1.75, 2.5)
WIDEST_ASPECT = 0.65
EDGE_MARGIN = 0.2


class Pyramid:
    def __init__(self, frame_size: Size, tile_size: Size, shortest_px: int) -> None:
        self.frame_size, self.tile_size = frame_size, tile_size
        self.shortest_px = min(shortest_px, min(tile_size) / (2 * max(OVERLAP)))
        self.top_level = max(0, math.ceil(math.log2(np.divide(frame_size, tile_size).max())))
        self._borders: list[list[np.ndarray]] = []
        regions = []
        for level in range(self.top_level + 1):
            xs, ys = (self._spans(axis, level) for axis in range(2))
            self._borders.append([(spans[1:, 0] + spans[:-1, 1]) / 2 for spans in (xs, ys)])
            x, y = np.tile(xs, (len(ys), 1)), np.repeat(ys, len(xs), axis=0)
            regions.append(np.column_stack([x[:, 0], y[:, 0], x[:, 1], y[:, 1]]))
        counts = list(map(len, regions))
        self._firsts = np.cumsum([0, *counts])
        self.regions = np.concatenate(regions)
        """Left, top, right, bottom of each window, in the frame's pixels: level by level, row by row."""
        self.levels = np.repeat(np.arange(len(counts)), counts)
        self.image_sizes = -((self.regions[:, :2] - self.regions[:, 2:]) // 2 ** self.levels[:, None])
        """Each window's own pixels. Less than the tile size where the frame is narrower than a window."""

    def __len__(self) -> int:
        return len(self.regions)

    def window(self, index: int) -> tuple[Region, Size]:
        return tuple(self.regions[index].tolist()), tuple(self.image_sizes[index].tolist())

    def level_for(self, heights_px: np.ndarray) -> np.ndarray:
        return np.log2(np.maximum(heights_px / self.shortest_px, 1)).astype(int).clip(0, self.top_level)

    def level_of_boxes(self, boxes: np.ndarray) -> np.ndarray:
        widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
        return self.level_for(np.maximum(heights, widths / WIDEST_ASPECT))

    def nearest(self, points: np.ndarray, level: int) -> np.ndarray:
        """For each point the window of that level in which it is farthest from an edge."""
        across, down = self._borders[level]
        rows, columns = np.searchsorted(down, points[:, 1]), np.searchsorted(across, points[:, 0])
        return self._firsts[level] + rows * (len(across) + 1) + columns

    def holds(self, windows: np.ndarray | int, boxes: np.ndarray) -> np.ndarray:
        """Whether each box stays clear of its window's edges, other than those of the frame itself."""
        regions = self.regions[windows]
        margin = EDGE_MARGIN * self.shortest_px * 2.0 ** self.levels[windows][..., None]
        clear_start = (boxes[:, :2] >= regions[..., :2] + margin) | (regions[..., :2] == 0)
        clear_end = (boxes[:, 2:] <= regions[..., 2:] - margin) | (regions[..., 2:] == self.frame_size)
        return (clear_start & clear_end).all(axis=1)

    def _spans(self, axis: int, level: int) -> np.ndarray:
        extent, span = self.frame_size[axis], self.tile_size[axis] << level
        if extent <= span:
            return np.array([[0, extent]])
        overlap = OVERLAP[axis] * self.shortest_px * 2**level
        starts = np.linspace(0, extent - span, math.ceil((extent - overlap) / (span - overlap))).astype(int)
        return np.column_stack([starts, starts + span])
