"""A made-up walking crowd of constant density, as a detector with misses and false positives sees it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.trackers.contenders import Frame

HEIGHT_PX = 100.0
ASPECT = 0.4
MISSED = 0.1
FALSE = 0.03
JITTER = 0.02


@dataclass(frozen=True)
class Crowd:
    people: int
    fps: float = 25.0
    room: float = 3.0
    """Image area for each person, in squares of their height. MOT20-01 has about 2."""
    size_range: float = 1.5
    """The tallest box over the smallest."""
    embedding_width: int = 0

    def frames(self, count: int, seed: int = 0) -> Iterator[tuple[Frame, np.ndarray]]:
        """Each frame in a random order, with the person behind each detection: -1 for a false one."""
        random = np.random.default_rng(seed)
        heights = HEIGHT_PX * self.size_range ** random.uniform(-0.5, 0.5, (self.people, 1))
        sides = heights * [ASPECT, 1.0]
        field = np.sqrt(self.room * (heights**2).sum())
        places = random.uniform(0, field, (self.people, 2))
        speeds = heights * random.uniform(0.3, 0.9, (self.people, 1)) * [1.0, 0.4]
        headings = random.uniform(0, 2 * np.pi, self.people)
        looks = random.standard_normal((self.people, self.embedding_width), np.float32)
        for index in range(count):
            headings += random.normal(0, 0.3 / np.sqrt(self.fps), self.people)
            places += speeds * np.column_stack([np.cos(headings), np.sin(headings)]) / self.fps
            seen = np.flatnonzero(random.random(self.people) > MISSED)
            rows = np.concatenate(
                [seen, random.integers(self.people, size=random.binomial(self.people, FALSE))]
            )
            false = np.arange(len(rows)) >= len(seen)
            centres = np.where(false[:, None], random.uniform(0, field, (len(rows), 2)), places[rows])
            boxes = np.hstack([centres - sides[rows] / 2, centres + sides[rows] / 2])
            boxes += JITTER * np.tile(sides[rows], 2) * random.normal(size=boxes.shape)
            scores = np.where(false, random.uniform(0.1, 0.7, len(rows)), random.uniform(0.65, 1, len(rows)))
            embeddings = looks[rows] * ~false[:, None]
            embeddings += 0.7 * random.standard_normal(embeddings.shape, np.float32)
            order = random.permutation(len(rows))
            given = embeddings[order] if self.embedding_width else None
            yield (
                Frame(index / self.fps, boxes[order], scores[order], given),
                np.where(false, -1, rows)[order],
            )
