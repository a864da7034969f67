"""How well a site's cameras agree on where the people in some footage stand."""

import uuid
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from footfall.client import Client
from footfall.commands.options import ChosenFrames, FrameRange
from footfall.progress import progress_bar
from footfall.results import Result
from footfall.site.model import Site
from footfall.sources.cameras import open_cameras

FRAME_SETS = 24
SPAN_FRAMES = 6000
INTERVAL_S = 0.25
"""The frames are spread over the footage, to meet people in many places, and sent as if this far apart."""


def measure(
    client: Client, model: str, site: Site, sources: Sequence[Path], frames: FrameRange
) -> Result | None:
    """The last result, which holds each camera's disagreement."""
    numbers = np.array(open_cameras(sources, site, site, 1.0, frames).numbers[:SPAN_FRAMES], int)
    if not len(numbers):
        return None
    chosen = ChosenFrames.of(numbers[np.linspace(0, len(numbers) - 1, FRAME_SETS).astype(int)].tolist())
    captures = open_cameras(sources, site, site, 1.0, chosen)
    frame_sets = ((capture.content, index * INTERVAL_S) for index, capture in enumerate(captures))
    name = f"check-{uuid.uuid4().hex[:8]}"
    with client.stream(name, model=model, site=site, channels="rgb") as stream, progress_bar() as bar:
        task = bar.add_task("Comparing cameras", total=len(chosen.chosen), note="")
        results = list(bar.track(stream.track_all(frame_sets), len(chosen.chosen), task_id=task))
    return next((result for result in reversed(results) if not result.drop), None)
