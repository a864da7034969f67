"""Which cameras see which part of the floor, and the pair that sees it best."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from footfall.site.model import Site

CELLS = 40_000
BODY_HEIGHTS_M = (0.0, 0.6, 1.2, 1.75)


@dataclass(frozen=True)
class Pair:
    names: tuple[str, str]
    covered: float
    """The share of the floor that either camera sees."""
    overlap: float
    """The share of the floor that both see."""


@dataclass(frozen=True, eq=False)
class Coverage:
    site: Site
    seen: np.ndarray
    """(cameras, rows along y, columns along x): whether any part of a person standing there is in view."""

    @classmethod
    def of(cls, site: Site) -> Self:
        size_m = site.floor.size_m
        counts = np.ceil(size_m * np.sqrt(CELLS / size_m.prod()))
        xs, ys = (
            low_m + (np.arange(count) + 0.5) * length_m / count
            for low_m, length_m, count in zip(site.floor.origin_m, size_m, counts, strict=True)
        )
        points_m = np.stack(np.meshgrid(xs, ys, BODY_HEIGHTS_M), axis=-1)
        return cls(site, np.array([camera.sees(points_m).any(axis=-1) for camera in site.cameras]))

    @property
    def camera_shares(self) -> np.ndarray:
        return self.seen.mean(axis=(1, 2))

    def share_seen_by(self, at_least: int) -> float:
        return float((self.seen.sum(axis=0) >= at_least).mean())

    def best_pair(self) -> Pair | None:
        """GRACE's rule: the pair that covers most of the floor. Among equals, the one with most overlap."""
        names = self.site.camera_names
        if len(names) < 2:
            return None
        seen = self.seen.reshape(len(names), -1).astype(np.float32)
        both = seen @ seen.T
        either = both.diagonal()[:, None] + both.diagonal() - both
        best = max(zip(*np.triu_indices(len(names), 1), strict=True), key=lambda at: (either[at], both[at]))
        cells = seen.shape[1]
        return Pair((names[best[0]], names[best[1]]), float(either[best]) / cells, float(both[best]) / cells)
