"""A scene recorded ahead, so that the cost of simulating it is no part of what is then measured."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Literal, TypeVar

import numpy as np

from footfall.files import Table
from footfall.progress import progress_bar
from footfall.sources.capture import Capture
from footfall_server.simulation.scene import Scene

T = TypeVar("T")


class Clip:
    """Frame sets of JPEGs, as a source for `track_source`."""

    def __init__(self, captures: list[Capture[dict[str, bytes]]], fps: float) -> None:
        self._captures, self.fps = captures, fps
        self.count: int | None = len(captures)

    def __iter__(self) -> Iterator[Capture[dict[str, bytes]]]:
        return iter(self._captures)

    def __getitem__(self, part: slice) -> "Clip":
        return Clip(self._captures[part], self.fps)


class Simulated(Generic[T]):
    """A scene's next frames, without end unless `count` is given. None is kept."""

    def __init__(
        self, scene: Scene, content_of: Callable[[Scene], T], fps: float, count: int | None = None
    ) -> None:
        self._scene, self._content_of, self.fps, self.count = scene, content_of, fps, count

    def __iter__(self) -> Iterator[Capture[T]]:
        for frame in itertools.islice(itertools.count(1), self.count):
            self._scene.advance(1 / self.fps)
            yield Capture(frame, frame / self.fps, self._content_of(self._scene))


def record(scene: Scene, frames: int, fps: float) -> tuple[Clip, Table]:
    """The next frame sets of a scene, counted from 1, and their truth."""
    captures, truths = [], []
    for capture in with_progress("simulating", Simulated(scene, Scene.jpegs, fps, frames), frames):
        captures.append(capture)
        truths.append(scene.truth())
    return Clip(captures, fps), truth_table(truths, "positions_m")


def truth_table(
    truths: list[tuple[np.ndarray, np.ndarray]], column: Literal["boxes", "positions_m"]
) -> Table:
    """From the IDs and that column of each frame, counted from 1."""
    ids, places = zip(*truths, strict=True)
    frames = np.repeat(np.arange(len(ids)) + 1, list(map(len, ids)))
    columns: dict[str, np.ndarray] = {"ids": np.concatenate(ids), column: np.concatenate(places)}
    return Table(frames, **columns)


def with_progress(description: str, items: Iterable[T], total: int) -> Iterator[T]:
    with progress_bar() as progress:
        yield from progress.track(items, total, task_id=progress.add_task(description, note=""))
