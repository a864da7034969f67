"""Four cameras around a square, tracked on the floor."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from footfall.client import Client
from footfall.files import open_writer
from footfall.images import decode
from footfall.local import local_server
from footfall.progress import console
from footfall.run import track_source
from footfall.sources.capture import RealTime
from footfall_server.demo.footage import record, with_progress
from footfall_server.demo.outcome import Outcome
from footfall_server.simulation import PLAZA_DEMO_SEED, PLAZA_FPS, plaza_scene

MODEL = "plaza"
SECONDS = 20
PACED_SHARE = 0.25
"""This much of the clip is sent at the cameras' pace, for latency. The rest goes at full speed."""


def run(seconds: int | None, out: Path) -> str:
    """Returns the report."""
    scene, outcome = plaza_scene(PLAZA_DEMO_SEED), Outcome()
    frames = round((seconds or SECONDS) * PLAZA_FPS)
    paced = round(frames * PACED_SHARE)
    with open_writer(out, fps=PLAZA_FPS, site=scene.site) as video:
        with ExitStack() as stack:
            # On a first run the server compiles its tracker, which takes longer than the simulation.
            with ThreadPoolExecutor(1) as pool:
                starting = pool.submit(stack.enter_context, local_server(MODEL))
                clip, truth = record(scene, frames, PLAZA_FPS)
                if not starting.done():
                    console.print("Waiting for the server, which compiles its tracker on a first run")
            client = stack.enter_context(Client(starting.result().address))
            stream = stack.enter_context(client.stream("demo", site=scene.site, channels="rgb"))
            console.print(f"Sending {paced} frame sets at the cameras' pace, then the rest at full speed")
            track_source(stream, RealTime(clip[:paced]), [outcome])
            latency = f"{outcome.latency()}, at the cameras' {PLAZA_FPS:g} fps"
            tally = track_source(stream, clip[paced:], [outcome])
        for capture in with_progress("drawing", clip, frames):
            images = {name: np.asarray(decode(jpeg)) for name, jpeg in capture.content.items()}
            video.write(capture.frame, outcome.results[capture.frame], images)
    speed = f"{tally.rate:.0f} frame sets a second at full speed, each of {len(scene.site.cameras)} cameras"
    return outcome.report(truth, latency, speed, out)
