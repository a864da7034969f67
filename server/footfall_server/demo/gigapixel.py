"""One camera of very many pixels, of which only the parts that the server asks for are ever rendered."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from footfall.files import open_writer
from footfall.files.video import drawing
from footfall.files.video.scenes import BoxScene
from footfall.images import Region
from footfall.results import Result, Tracks
from footfall.run import track_source
from footfall.sources.capture import Capture
from footfall_server.demo.footage import Simulated, truth_table, with_progress
from footfall_server.demo.outcome import Outcome
from footfall_server.demo.serving import demo_server, keep_streaming
from footfall_server.simulation import Scene, Shot, gigapixel_scene
from footfall_server.simulation.gigapixel import GIGAPIXEL_DEMO_SEED
from footfall_server.simulation.sprites import Window

MODEL = "crowd"
SIZE = (12_800, 7_200)
PEOPLE = 500
FPS = 5.0
SECONDS = 4
OVERVIEW_SIZE = (1280, 720)
INSET_SIZE = (640, 720)
INSET_SHRINK = 2


def _shots(frames: int | None) -> Simulated[Shot]:
    """Each pass simulates the same frames anew."""
    return Simulated(gigapixel_scene(GIGAPIXEL_DEMO_SEED, PEOPLE, SIZE), Scene.shot, FPS, frames)


def run(seconds: int | None, out: Path, keep_running: bool) -> None:
    frames, outcome, truths = round((seconds or SECONDS) * FPS), Outcome(), []
    with ExitStack() as stack:
        with open_writer(out, fps=FPS) as video:
            client, viewer = stack.enter_context(demo_server(MODEL))
            with client.stream("square", channels="rgb") as stream:
                tally = track_source(stream, _shots(frames), [outcome])
            zoom = _Zoom(outcome.results[frames].tracks)
            for capture in with_progress("drawing", _shots(frames), frames):
                video.write(capture.frame, *zoom.compose(capture, outcome.results[capture.frame]))
                sightings = capture.content.sightings()
                truths.append((sightings.ids, sightings.boxes))
        windows = np.mean([result.windows for result in outcome.results.values()])
        size = f"{SIZE[0]:,}x{SIZE[1]:,}"
        speed = (
            f"{tally.rate:.1f} frames of {size} a second, rendering included; {windows:.0f} windows a frame"
        )
        print(outcome.report(truth_table(truths, "boxes"), outcome.latency(), speed, out), flush=True)
        if keep_running:
            keep_streaming(client.stream("square", channels="rgb"), _shots(None), viewer)


class _Zoom:
    """The overview, beside a close-up of the place with most tracks."""

    def __init__(self, tracks: Tracks) -> None:
        self._overview = Window((0, 0, *SIZE), OVERVIEW_SIZE)
        self._inset = Window(_busiest_region(np.asarray(tracks.boxes)), INSET_SIZE)
        self._inset_scene = BoxScene({"": drawing.filled(*INSET_SIZE, drawing.PANEL)})

    def compose(self, capture: Capture[Shot], result: Result) -> tuple[Result, dict[str, np.ndarray]]:
        """What a video writer takes: the close-up is drawn already, and the writer draws on the overview."""
        overview, inset = (capture.content.cut(w.region, w.size) for w in (self._overview, self._inset))
        inset = self._inset_scene.draw(capture.frame, _seen_through(self._inset, result), {"": inset})
        left, top, right, bottom = (
            self._overview.boxes_in_it(np.array(self._inset.region)).astype(int).tolist()
        )
        cv2.rectangle(overview, (left, top), (right, bottom), drawing.BACKGROUND, 2)
        inset[:, :4] = drawing.BACKGROUND
        return _seen_through(self._overview, result), {"": np.hstack([overview, inset])}


def _busiest_region(boxes: np.ndarray) -> Region:
    span = np.multiply(INSET_SIZE, INSET_SHRINK)
    corners = np.vstack([(0, 0), boxes[:, :2] - span // 2]).clip(0, SIZE - span).astype(int).tolist()
    regions = [(left, top, left + int(span[0]), top + int(span[1])) for left, top in corners]
    return max(regions, key=lambda region: len(Window(region, INSET_SIZE).reached_by(boxes)))


def _seen_through(window: Window, result: Result) -> Result:
    tracks, boxes = result.tracks, np.asarray(result.tracks.boxes)
    rows = window.reached_by(boxes)
    columns = {name: getattr(tracks, name)[rows] for name in ("ids", "scores", "observed", "velocities")}
    return replace(result, tracks=Tracks(**columns, boxes=window.boxes_in_it(boxes[rows])))
