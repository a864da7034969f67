"""A tracker's memory among 5,000 people, and its memory and step time over a million visits. Linux only."""

import time
from pathlib import Path

import numpy as np

from benchmarks.report import print_header, print_row
from benchmarks.service.process import status_mb
from benchmarks.trackers.crowd import Crowd
from footfall_server.tracking import BoxTracker, warm_up

FPS = 5.0
PLACES, VISIT_FRAMES, VISITS = 200, 5, 1_000_000


def crowd_peak_mb() -> float:
    """Growth of the process's peak, which includes making the crowd."""
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, tracker = status_mb("self"), BoxTracker()
    for frame, _ in Crowd(5000).frames(300):
        tracker.update(frame.boxes, frame.scores, frame.time_s)
    return status_mb("self", "VmHWM") - before


def print_visits() -> None:
    """Each visitor stands for a second at a random spot of a wide field, with an embedding of their own."""
    random, tracker = np.random.default_rng(0), BoxTracker()
    corners, looks = random.uniform(0, 1e6, (PLACES, 2)), random.normal(size=(PLACES, 32))
    arrivals = PLACES // VISIT_FRAMES
    frames = VISITS // arrivals
    times_ms, ended = [], 0
    print_header("Visits", "Tracks ended", "Tracks held", "Resident memory, MB", "Median step, ms")
    for frame in range(1, frames + 1):
        leaving = slice(frame % VISIT_FRAMES, None, VISIT_FRAMES)
        corners[leaving], looks[leaving] = (
            random.uniform(0, 1e6, (arrivals, 2)),
            random.normal(size=(arrivals, 32)),
        )
        boxes, scores = np.hstack([corners, np.add(corners, [40, 100])]), np.full(PLACES, 0.9)
        start = time.perf_counter()
        ended += len(tracker.update(boxes, scores, frame / FPS, embeddings=looks).ended_ids)
        times_ms = [*times_ms[-499:], 1e3 * (time.perf_counter() - start)]
        if frame in (frames // 20, frames // 2, frames):
            counts = f"{frame * arrivals:,}", f"{ended:,}", len(tracker)
            print_row(*counts, f"{status_mb('self'):.1f}", f"{np.median(times_ms):.3f}")


if __name__ == "__main__":
    warm_up()
    print(f"Peak memory among 5,000 people: {crowd_peak_mb():.1f} MB more than before the tracker was made")
    print_visits()
