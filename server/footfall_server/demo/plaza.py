"""Four cameras around a square, tracked on the floor."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from footfall.files import open_writer
from footfall.images import decode
from footfall.progress import console
from footfall.run import track_source
from footfall.site import Area, Line
from footfall.sources.capture import RealTime
from footfall_server.demo.footage import Simulated, record, with_progress
from footfall_server.demo.outcome import Outcome
from footfall_server.demo.serving import demo_server, keep_streaming
from footfall_server.simulation import PLAZA_DEMO_SEED, PLAZA_FPS, Scene, plaza_scene

MODEL = "plaza"
SECONDS = 20
PACED_SHARE = 0.25
"""This much of the clip is sent at the cameras' pace, for latency. The rest goes at full speed."""
SHAPES = {
    "zones": (Area(name="fountain", points_m=((3, 3), (7.5, 3), (7.5, 8.5), (3, 8.5))),),
    "lines": (Line(name="gate", points_m=((11.5, 1), (11.5, 11))),),
}


def run(seconds: int | None, out: Path, keep_running: bool) -> None:
    scene, outcome = plaza_scene(PLAZA_DEMO_SEED), Outcome()
    site = scene.site.model_copy(update=SHAPES)
    frames = round((seconds or SECONDS) * PLAZA_FPS)
    paced = round(frames * PACED_SHARE)
    with ExitStack() as stack:
        with open_writer(out, fps=PLAZA_FPS, site=site) as video:
            # On a first run the server compiles its tracker, which takes longer than the simulation.
            with ThreadPoolExecutor(1) as pool:
                starting = pool.submit(stack.enter_context, demo_server(MODEL))
                clip, truth = record(scene, frames, PLAZA_FPS)
            client, viewer = starting.result()
            with client.stream("plaza", site=site, channels="rgb") as stream:
                console.print(f"Sending {paced} frame sets at the cameras' pace, then the rest at full speed")
                track_source(stream, RealTime(clip[:paced]), [outcome])
                latency = f"{outcome.latency()}, at the cameras' {PLAZA_FPS:g} fps"
                tally = track_source(stream, clip[paced:], [outcome])
            for capture in with_progress("drawing", clip, frames):
                images = {name: np.asarray(decode(jpeg)) for name, jpeg in capture.content.items()}
                video.write(capture.frame, outcome.results[capture.frame], images)
        speed = f"{tally.rate:.0f} frame sets a second at full speed, each of {len(site.cameras)} cameras"
        print(outcome.report(truth, latency, speed, out), flush=True)
        if keep_running:
            stream = client.stream("plaza", site=site, channels="rgb", mode="live")
            keep_streaming(stream, Simulated(scene, Scene.jpegs, PLAZA_FPS), viewer)
