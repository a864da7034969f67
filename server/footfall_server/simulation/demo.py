"""The demo: simulate the plaza, track it through a real server, score the tracks and draw them."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from footfall.client import Client
from footfall.files import Table, Writer, open_writer
from footfall.images import decode
from footfall.local import local_server
from footfall.progress import console, progress_bar
from footfall.results import Result
from footfall.run import track_source
from footfall.sources.capture import RealTime
from footfall_server.scoring import score
from footfall_server.simulation.footage import Clip, record
from footfall_server.simulation.plaza import PLAZA_DEMO_SEED, PLAZA_FPS, plaza_scene

PACED_SHARE = 0.25
"""This much of the clip is sent at the cameras' pace, for latency. The rest goes at full speed."""

REPORT = """
Tracked {people} simulated people in a scene that the model was not trained on.

  Accuracy  MOTA {scores.mota:.1f}%, IDF1 {scores.idf1:.1f}%, MODA {scores.moda:.1f}%
  Latency   {median_ms:.0f} ms in the server at the cameras' {fps:g} fps (95th percentile {p95_ms:.0f} ms)
  Speed     {rate:.0f} frame sets a second at full speed, each of {cameras} cameras
  Video     {out}

This model knows only simulated people. To track your own footage:

  make demo VIDEO=walk.mp4                   # installs and fetches the general person detector
  footfall track walk.mp4 --out tracks.mp4   # the same, once the `models` extra is installed

For several cameras and positions in metres, start at docs/sites.md."""


class _Results(dict[int, Result]):
    """A writer that keeps each result, by frame."""

    needs_images = False

    def write(self, frame: int, result: Result, images: Mapping[str, np.ndarray] | None = None) -> None:
        self[frame] = result

    def close(self, *, completed: bool) -> None:
        pass


def run_demo(model: str, seconds: int, out: Path) -> str:
    """Returns the report."""
    scene, results = plaza_scene(PLAZA_DEMO_SEED), _Results()
    frames = round(seconds * PLAZA_FPS)
    paced = round(frames * PACED_SHARE)
    with open_writer(out, fps=PLAZA_FPS, site=scene.site) as video:
        with ExitStack() as stack:
            # On a first run the server compiles its tracker, which takes as long as the simulation.
            with ThreadPoolExecutor(1) as pool:
                starting = pool.submit(stack.enter_context, local_server(model))
                clip, truth = record(scene, frames, PLAZA_FPS)
            client = stack.enter_context(Client(starting.result().address))
            stream = stack.enter_context(client.stream("demo", site=scene.site, channels="rgb"))
            console.print(f"Sending {paced} frame sets at the cameras' pace, then the rest at full speed")
            track_source(stream, RealTime(clip[:paced]), [results])
            tally = track_source(stream, clip[paced:], [results])
        _draw(clip, results, video)
    tracks = Table.from_tracks((frame, result.tracks) for frame, result in results.items())
    latencies_ms = [1000 * results[capture.frame].timings_s["total"] for capture in clip[:paced]]
    return REPORT.format(
        people=len(np.unique(np.asarray(truth.ids))),
        scores=score(truth, tracks),
        median_ms=np.median(latencies_ms),
        p95_ms=np.percentile(latencies_ms, 95),
        fps=PLAZA_FPS,
        rate=tally.rate,
        cameras=len(scene.site.cameras),
        out=out.absolute(),
    )


def _draw(clip: Clip, results: Mapping[int, Result], video: Writer) -> None:
    with progress_bar() as progress:
        task = progress.add_task("drawing", total=clip.count, note="")
        for capture in clip:
            images = {name: np.asarray(decode(jpeg)) for name, jpeg in capture.content.items()}
            video.write(capture.frame, results[capture.frame], images)
            progress.advance(task)
