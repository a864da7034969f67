"""A scene recorded ahead, so that the cost of simulating it is no part of what is then measured."""

from collections.abc import Iterator

import numpy as np

from footfall.files import Table
from footfall.progress import progress_bar
from footfall.sources.capture import Capture
from footfall_server.simulation.scene import Scene


class Clip:
    """Frame sets of JPEGs, as a source for `track_source`."""

    def __init__(self, captures: list[Capture[dict[str, bytes]]], fps: float) -> None:
        self._captures, self.fps = captures, fps
        self.count: int | None = len(captures)

    def __iter__(self) -> Iterator[Capture[dict[str, bytes]]]:
        return iter(self._captures)

    def __getitem__(self, part: slice) -> "Clip":
        return Clip(self._captures[part], self.fps)


def record(scene: Scene, frames: int, fps: float) -> tuple[Clip, Table]:
    """The next frame sets of a scene, counted from 1, and their truth."""
    captures, truths = [], []
    with progress_bar() as progress:
        task = progress.add_task("simulating", total=frames, note="")
        for frame in range(1, frames + 1):
            scene.advance(1 / fps)
            captures.append(Capture(frame, frame / fps, scene.jpegs()))
            ids, positions_m = scene.truth()
            truths.append((np.full(len(ids), frame), ids, positions_m))
            progress.advance(task)
    numbers, ids, positions_m = map(np.concatenate, zip(*truths, strict=True))
    return Clip(captures, fps), Table(numbers, ids, positions_m=positions_m)
