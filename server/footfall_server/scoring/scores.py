"""The counts that every metric is made from. They add up over sequences."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True, eq=False)
class Scores:
    """Metrics are percentages. Those that need IDs are NaN when the truth or the tracks have none."""

    truth_rows: int
    track_rows: int
    detected: int
    """Matches for MODA: within 0.5 m on the floor; for boxes, the same as `matches`."""
    matches: int
    """Matches for MOTA: within 1 m, or at an IoU of 0.5 or more."""
    switches: int
    id_matches: int
    hota_matches: np.ndarray
    """One count for each of HOTA's thresholds."""
    association_sums: np.ndarray
    has_ids: bool = True

    def __add__(self, other: "Scores") -> "Scores":
        sums = {name: getattr(self, name) + getattr(other, name) for name in self.__slots__}
        sums["has_ids"] = self.has_ids and other.has_ids
        return Scores(**sums)

    @property
    def misses(self) -> int:
        return self.truth_rows - self.matches

    @property
    def false_positives(self) -> int:
        return self.track_rows - self.matches

    @property
    def moda(self) -> float:
        return 100 * (2 * self.detected - self.track_rows) / max(1, self.truth_rows)

    @property
    def precision(self) -> float:
        return 100 * self.detected / max(1, self.track_rows)

    @property
    def recall(self) -> float:
        return 100 * self.detected / max(1, self.truth_rows)

    @property
    def mota(self) -> float:
        return self._percent((self.matches - self.false_positives - self.switches) / max(1, self.truth_rows))

    @property
    def idf1(self) -> float:
        return self._percent(2 * self.id_matches / max(1, self.truth_rows + self.track_rows))

    @property
    def hota(self) -> float:
        return self._percent(np.sqrt(self._detection_accuracy() * self._association_accuracy()))

    @property
    def det_a(self) -> float:
        return self._percent(self._detection_accuracy())

    @property
    def ass_a(self) -> float:
        return self._percent(self._association_accuracy())

    def _detection_accuracy(self) -> np.ndarray:
        return self.hota_matches / np.maximum(1, self.truth_rows + self.track_rows - self.hota_matches)

    def _association_accuracy(self) -> np.ndarray:
        return self.association_sums / np.maximum(1, self.hota_matches)

    def _percent(self, shares: float | np.ndarray) -> float:
        return 100 * float(np.mean(shares)) if self.has_ids else np.nan


def pool(sequences: Iterable[Scores]) -> Scores:
    """Several sequences as one, as trackeval combines them: counts are added, not metrics averaged."""
    first, *others = sequences
    return sum(others, first)
