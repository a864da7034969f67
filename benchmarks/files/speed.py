"""CPU time of reading, writing and scoring made-up crowds: `python -m benchmarks.files.speed`."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from footfall.files import Table, open_writer, read_table
from footfall.results import Result, Tracks
from footfall_server.scoring import score
from footfall_server.simulation import plaza_scene

ROWS = 1_000_000
PX_PER_M = 40


def cpu_s(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def crowd(people: int, frames: int) -> tuple[Table, Table]:
    """Truth at 4 m² a person, and tracks with jitter, 10% misses and a new ID every 50 frames."""
    rng = np.random.default_rng(0)
    starts_m = rng.uniform(0, 2 * people**0.5, (people, 2))
    places_m = (starts_m + rng.normal(0, 0.05, (frames, people, 2)).cumsum(axis=0)).reshape(-1, 2)
    frame, person = np.indices((frames, people)).reshape(2, -1)
    ids = person + people * ((frame + person) // 50)
    tracks = Table(frame + 1, ids, positions_m=rng.normal(places_m, 0.05))
    return Table(frame + 1, person, positions_m=places_m), tracks[rng.random(len(tracks)) < 0.9]


def as_boxes(table: Table) -> Table:
    corners = table.positions_m * PX_PER_M
    return replace(table, boxes=np.hstack([corners, corners + np.array([24, 68])]), positions_m=None)


def result_of(frame: int, ids: np.ndarray, **places: np.ndarray) -> Result:
    tracks = Tracks(ids, np.full(len(ids), 0.9), ids % 10 > 0, np.zeros((len(ids), 2)), **places)
    return Result(frame, frame / 25, "epoch", tracks)


def write(path: Path, steps: list[tuple], site: object = None) -> None:
    with open_writer(path, fps=25, site=site) as writer:
        for step in steps:
            writer.write(*step)


def time_text(folder: Path) -> None:
    table = as_boxes(crowd(250, ROWS // 250)[0])
    steps = [(frame, result_of(frame, rows.ids, boxes=rows.boxes)) for frame, rows in table.by_frame()]
    for path in (folder / f"tracks.{extension}" for extension in ("txt", "csv", "jsonl")):
        writing_s, reading_s = cpu_s(partial(write, path, steps)), cpu_s(partial(read_table, path))
        print(f"{path.suffix}, {ROWS:,} rows: write {writing_s:.1f} s, read {reading_s:.1f} s")


def time_scoring() -> None:
    for people in 250, 50_000:
        on_floor = crowd(people, ROWS // people)
        for kind, tables in ("boxes", list(map(as_boxes, on_floor))), ("floor", on_floor):
            tracemalloc.start()
            seconds = cpu_s(partial(score, *tables))
            peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"score {kind}, {people:,} people, {ROWS:,} rows: {seconds:.1f} s, {peak_mb:.0f} MB")


def time_video(folder: Path, frames: int = 40) -> None:
    scene, steps = plaza_scene(1), []
    for frame in range(frames):
        scene.advance(0.1)
        ids, positions_m = scene.truth()
        steps.append((frame, result_of(frame, ids, positions_m=positions_m), scene.images()))
    cases = {"simulated plaza, 4 views and the plan": (steps, scene.site)}
    view = next(iter(steps[0][2].values()))
    for people, size in (25, (1920, 1080)), (250, (1920, 1080)), (5_000, (7680, 4320)):
        images = {"camera": cv2.resize(view, size)}
        rows = as_boxes(crowd(people, frames)[0]).by_frame()
        steps = [(frame, result_of(frame, t.ids, boxes=t.boxes), images) for frame, t in rows]
        cases[f"{people:,} boxes on a still {size[0]}x{size[1]} image"] = steps, None
    for name, case in cases.items():
        print(f".mp4, {name}: {cpu_s(partial(write, folder / 'a.mp4', *case)) / frames * 1e3:.0f} ms a frame")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        time_text(Path(scratch))
        time_video(Path(scratch))
    time_scoring()
