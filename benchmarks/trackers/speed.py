"""The whole `update` call on one thread, beside the fastest peer."""

import time
from collections.abc import Iterable
from typing import Annotated

import numpy as np
import typer

from benchmarks.report import print_header, print_row
from benchmarks.trackers import contenders
from benchmarks.trackers.contenders import Factory, Frame
from benchmarks.trackers.crowd import Crowd
from footfall_server.tracking import warm_up

SCENES = {
    "walking": [Crowd(people) for people in (30, 250, 1000, 5000, 50_000)],
    "2fps": [Crowd(people, fps=2.0) for people in (250, 1000, 5000)],
    "embeddings": [Crowd(people, embedding_width=128) for people in (250, 1000, 5000)],
    "sizes": [Crowd(people, size_range=100.0) for people in (250, 1000, 5000)],
    "knot": [Crowd(people, room=0.05) for people in (250, 1000, 5000)],
}
SETTLING_S = 6.0  # Long enough for hidden tracks to build up to their steady number.
PEER_BUDGET_S = 10.0
MAX_PEER_PEOPLE = 5000


def _times_ms(factory: Factory, frames: Iterable[Frame], fps: float, budget_s: float) -> list[float]:
    contender, times_ms, deadline = factory(fps), [], time.perf_counter() + budget_s
    for frame in frames:
        arguments = contender.arguments(frame)
        start = time.perf_counter()
        contender.update(*arguments)
        times_ms.append(1e3 * (time.perf_counter() - start))
        if start > deadline and len(times_ms) > 5:
            break
    return times_ms


def median_ms(factory: Factory, crowd: Crowd, budget_s: float = np.inf) -> float:
    """The median of three runs' median step. A run that is cut short counts its last half."""
    settling = round(SETTLING_S * crowd.fps)
    frames = [frame for frame, _ in crowd.frames(settling + 40)]
    runs = (_times_ms(factory, frames, crowd.fps, budget_s / 3) for _ in range(3))
    return float(np.median([np.median(run[min(settling, len(run) // 2) :]) for run in runs]))


def main(scenes: Annotated[list[str] | None, typer.Argument()] = None, peers: bool = True) -> None:
    warm_up()
    ours = contenders.ours()["Footfall default"]
    peer = contenders.peers()[contenders.FASTEST_PEER] if peers else None
    print_header("Scene", "People", "Footfall, ms", f"{contenders.FASTEST_PEER}, ms", "Ratio")
    for scene in scenes or SCENES:
        for crowd in SCENES[scene]:
            ours_ms, theirs = median_ms(ours, crowd), ("", "")
            if peer and crowd.people <= MAX_PEER_PEOPLE:
                peer_ms = median_ms(peer, crowd, PEER_BUDGET_S)
                theirs = f"{peer_ms:.4g}", f"{peer_ms / ours_ms:.1f}×"
            print_row(scene, f"{crowd.people:,}", f"{ours_ms:.3g}", *theirs)


if __name__ == "__main__":
    typer.run(main)
