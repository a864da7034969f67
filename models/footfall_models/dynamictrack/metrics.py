"""AP, the log-average miss rate MR⁻², and the pair miss rate mMR⁻², at IoU 0.5 as on CrowdHuman."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torchvision.ops import box_iou

from footfall_models.dynamictrack.data.labels import BODY, HEAD, Labels, extents

MATCH_IOU = 0.5
FALSE_PER_IMAGE = np.logspace(-2, 0, 9)
FALSE, EXCUSED = -1, -2


def ious(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return box_iou(torch.from_numpy(one).float(), torch.from_numpy(other).float()).nan_to_num().numpy()


def match(boxes: np.ndarray, scores: np.ndarray, labels: Labels, part: int) -> np.ndarray:
    """For each box its row of the labels, or FALSE, or EXCUSED if it lies mostly in what is ignored."""
    ignored = labels.ignored(part)
    shared = np.minimum(boxes[:, None, 2:], ignored[:, 2:]) - np.maximum(boxes[:, None, :2], ignored[:, :2])
    excused = (shared.clip(0).prod(axis=-1) > extents(boxes).prod(axis=-1)[:, None] / 2).any(axis=1)
    rows = np.where(excused, EXCUSED, FALSE)
    overlaps = ious(boxes, labels.boxes[:, part]) * labels.counted[:, part]
    for index in np.argsort(-scores, kind="stable"):
        if overlaps[index].max(initial=0) >= MATCH_IOU:
            rows[index] = overlaps[index].argmax()
            overlaps[:, rows[index]] = 0
    return rows


def well_paired(rows: np.ndarray, heads: np.ndarray, owners: np.ndarray, labels: Labels) -> np.ndarray:
    """Which matched bodies were given their person's head. One whose head is not counted needs none."""
    right = rows >= 0
    right[right] = ~labels.counted[rows[right], HEAD]
    owned = np.flatnonzero(owners >= 0)
    owned = owned[rows[owners[owned]] >= 0]
    right[owners[owned]] |= (
        ious(heads[owned], labels.boxes[rows[owners[owned]], HEAD]).diagonal() >= MATCH_IOU
    )
    return right


@dataclass(frozen=True, eq=False)
class Ranking:
    """Detections that are not excused, best first."""

    scores: np.ndarray
    right: np.ndarray
    people: int
    images: int

    @classmethod
    def pool(cls, rankings: Sequence[Self]) -> Self:
        scores, right = (
            np.concatenate([r.scores for r in rankings]),
            np.concatenate([r.right for r in rankings]),
        )
        order = np.argsort(-scores, kind="stable")
        return cls(
            scores[order], right[order], sum(r.people for r in rankings), sum(r.images for r in rankings)
        )

    @classmethod
    def of(
        cls, scores: np.ndarray, rows: np.ndarray, right: np.ndarray, labels: Labels, part: int = BODY
    ) -> Self:
        """Of one image."""
        judged = rows != EXCUSED
        return cls.pool([cls(scores[judged], right[judged], int(labels.counted[:, part].sum()), 1)])

    def average_precision(self) -> float:
        """In percent: the area under the envelope of precision against recall."""
        precision = self.right.cumsum() / np.arange(1, len(self.right) + 1)
        return (
            100 * float(np.maximum.accumulate(precision[::-1])[::-1][self.right].sum()) / max(1, self.people)
        )

    def miss_rate(self) -> float:
        """In percent: the geometric mean of the miss rates at 0.01 to 1 false detections an image."""
        kept = (~self.right).cumsum().searchsorted(FALSE_PER_IMAGE * self.images + 1e-9, side="right")
        missed = 1 - np.append(0, self.right.cumsum())[kept] / max(1, self.people)
        return 100 * float(missed.prod() ** (1 / len(missed)))

    def moda(self, kept: np.ndarray) -> float:
        """In percent, for the detections in this mask."""
        return 100 * int(np.where(self.right[kept], 1, -1).sum()) / max(1, self.people)
