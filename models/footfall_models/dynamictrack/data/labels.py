"""The bodies and heads in one picture, and the frames that readers yield."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from footfall.images import Size

BODY, HEAD = 0, 1
NO_BOX = (np.nan,) * 4

# By height in the network's input: people outside the outer two are background, for another scale to find.
UNSEEN_PX, SHORTEST_PX, TALLEST_PX = 12, 18, 400
LEAST_INSIDE = 0.25
LEAST_VISIBLE = 0.1


def extents(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2:] - boxes[..., :2]


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2:] + boxes[..., :2]) / 2


def clipped(boxes: np.ndarray, size: Size) -> np.ndarray:
    return boxes.clip(0, size * 2)


@dataclass(frozen=True, eq=False)
class Labels:
    """One row for each person, and for each region to ignore."""

    boxes: np.ndarray
    """(rows, 2, 4): the whole body and the head, as left, top, right, bottom. NaN where there is none."""
    counted: np.ndarray
    """(rows, 2). A box that is not counted may be found or missed, in training and in scoring."""

    @classmethod
    def of(cls, boxes: ArrayLike, counted: ArrayLike) -> Self:
        """A box without area is none."""
        boxes = np.array(boxes, np.float32).reshape(-1, 2, 4)
        usable = np.isfinite(boxes).all(axis=-1) & (extents(boxes) > 0).all(axis=-1)
        boxes[~usable] = np.nan
        return cls(boxes, np.array(counted, bool).reshape(-1, 2) & usable)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return replace(self, boxes=self.boxes[rows], counted=self.counted[rows])

    @property
    def heights_px(self) -> np.ndarray:
        """Of the counted bodies."""
        return self._statures_px[self.counted[:, BODY]]

    def ignored(self, part: int) -> np.ndarray:
        """Where finding this part is no mistake. A head without a label may be anywhere on its body."""
        own, body = self.boxes[:, part], self.boxes[:, BODY]
        boxes = np.where(np.isnan(own), body, own)[~self.counted[:, part]]
        return boxes[~np.isnan(boxes[:, 0])]

    def moved(self, scale: ArrayLike, shift: ArrayLike = 0.0) -> Self:
        """After x, y become scale × (x, y) + shift. A negative scale mirrors."""
        corners = self.boxes.reshape(-1, 2, 2, 2) * np.asarray(scale) + np.asarray(shift)
        return replace(self, boxes=np.sort(corners, axis=2).reshape(-1, 2, 4).astype(np.float32))

    def within(self, size: Size) -> Self:
        """As seen through a window from the top left corner. What barely reaches into it is not counted."""
        inside = extents(clipped(self.boxes, size)).prod(axis=-1) / extents(self.boxes).prod(axis=-1)
        # A giant stays counted however little of them shows, so that `taught` makes background of them.
        counted = self.counted & ((inside >= LEAST_INSIDE) | (self._statures_px > TALLEST_PX)[:, None])
        return replace(self, counted=counted)[(inside > 0).any(axis=1)]

    def taught(self, size: Size) -> Self:
        """What a network should find in such a window."""
        statures_px = self._statures_px
        background = self.counted.any(axis=1) & ((statures_px < UNSEEN_PX) | (statures_px > TALLEST_PX))
        counted = self.counted & ~(statures_px < SHORTEST_PX)[:, None]
        return replace(self, counted=counted)[~background].within(size)

    @property
    def _statures_px(self) -> np.ndarray:
        return extents(self.boxes[:, BODY])[:, 1]


@dataclass(frozen=True, eq=False)
class Frame:
    image: Path | np.ndarray
    labels: Labels
    size: Size | None = None
    """The size of image that the labels are for, where they say."""
    at_scale: bool = False
    """It is one of many windows at all scales, and not a whole frame."""
