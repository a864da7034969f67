"""A source tracked through a stream into files, with progress and a tally."""

import logging
import time
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from footfall.client import Stream
from footfall.files import Writer
from footfall.images import decode
from footfall.progress import progress_bar
from footfall.results import Result
from footfall.sources.capture import Capture, Source
from footfall.wire.frame_sets import Payload

log = logging.getLogger("footfall")


@dataclass
class Tally:
    tracked: int = 0
    drops: Counter[str] = field(default_factory=Counter)
    unsent: int = 0
    people: int = 0
    seconds: float = 0.0
    last: Result | None = None
    _alive: set[tuple[str, int]] = field(default_factory=set)

    def add(self, frame: int, result: Result) -> None:
        if not result.drop:
            self.tracked += 1
            self.last, newcomers = (
                result,
                set(zip(repeat(result.epoch), result.tracks.ids.tolist())) - self._alive,
            )
            self.people += len(newcomers)
            self._alive |= newcomers
            self._alive.difference_update(zip(repeat(result.epoch), result.ended_ids))
            return
        self.drops[result.drop.reason] += 1
        if self.drops[result.drop.reason] == 1:
            log.warning("frame %d was dropped: %s", frame, result.drop.message)

    @property
    def rate(self) -> float:
        return self.tracked / self.seconds if self.seconds else 0.0

    def __str__(self) -> str:
        drops = "".join(f"; {count} dropped as {reason}" for reason, count in self.drops.items())
        drops += f"; {self.unsent} camera frames not sent" if self.unsent else ""
        return f"{self.people} tracks in {self.tracked} frame sets, {self.rate:.1f} a second{drops}"

    def counts(self) -> Iterator[str]:
        for name, line in self.last.lines.items() if self.last else ():
            yield f"{name}: {line.forward} forward, {line.backward} backward"
        for name, zone in self.last.zones.items() if self.last else ():
            dwell = f", who stayed {zone.total_dwell_s / zone.exits:.1f} s on average" if zone.exits else ""
            yield f"{name}: {zone.entries} entered and {zone.exits} left{dwell}"


def track_source(
    stream: Stream, source: Source[Payload], writers: Sequence[Writer], tally: Tally | None = None
) -> Tally:
    """The stream must have been opened for RGB. A `tally` of the caller's outlives an interruption."""
    in_flight: deque[Capture[Payload]] = deque()

    def frame_sets() -> Iterator[tuple[Payload, float]]:
        for capture in source:
            in_flight.append(capture)
            yield capture.content, capture.time_s

    tally, started = tally or Tally(), time.perf_counter()
    with progress_bar() as progress, closing(stream.track_all(frame_sets())) as results:
        task = progress.add_task("tracking", total=source.count, note="")
        for result in results:
            capture = in_flight.popleft()
            images = _pixels(capture.content) if any(writer.needs_images for writer in writers) else None
            for writer in writers:
                writer.write(capture.frame, result, images)
            tally.add(capture.frame, result)
            tally.seconds = time.perf_counter() - started
            latency_ms = result.timings_s["total"] * 1000
            note = f"{tally.rate:.1f} fps, {latency_ms:.1f} ms, {len(result.tracks)} people"
            progress.update(task, advance=1, note=note)
    return tally


def _pixels(payload: Payload) -> dict[str, np.ndarray] | None:
    if not isinstance(payload, Mapping):
        return None
    images = {name: decode(image) if isinstance(image, bytes) else image for name, image in payload.items()}
    return {name: image for name, image in images.items() if image is not None}
