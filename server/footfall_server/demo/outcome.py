"""What both demos keep of a run, and how they report it."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from footfall.files import Table
from footfall.results import Result
from footfall_server.scoring import score

REPORT = """
Tracked {people:,} simulated people in a scene that the model was not trained on.

  Accuracy  MOTA {scores.mota:.1f}%, IDF1 {scores.idf1:.1f}%, MODA {scores.moda:.1f}%
  Latency   {latency}
  Speed     {speed}
  Video     {video}

This model knows only simulated people. To track your own footage:

  make demo VIDEO=walk.mp4                   # installs and fetches the general person detector
  footfall track walk.mp4 --out tracks.mp4   # the same, once the `models` extra is installed

For several cameras, counting, and a fast model of your own, see docs/guide.md."""


class Outcome:
    """A writer that keeps each result, by frame."""

    needs_images = False

    def __init__(self) -> None:
        self.results: dict[int, Result] = {}

    def write(self, frame: int, result: Result, images: Mapping[str, np.ndarray] | None = None) -> None:
        self.results[frame] = result

    def close(self, *, completed: bool) -> None:
        pass

    def latency(self) -> str:
        """Of the results so far."""
        totals_ms = [1000 * result.timings_s["total"] for result in self.results.values()]
        return "{:,.0f} ms in the server (95th percentile {:,.0f} ms)".format(
            *np.percentile(totals_ms, [50, 95])
        )

    def report(self, truth: Table, latency: str, speed: str, video: Path) -> str:
        tracks = Table.from_tracks((frame, result.tracks) for frame, result in self.results.items())
        people = len(np.unique(np.asarray(truth.ids)))
        return REPORT.format(
            people=people, scores=score(truth, tracks), latency=latency, speed=speed, video=video.absolute()
        )
