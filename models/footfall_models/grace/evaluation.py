"""A graph's detections on labelled frames, and how right they are."""

from collections.abc import Sequence

import numpy as np

from footfall.files import Table
from footfall.images import resize
from footfall.progress import progress_bar
from footfall_models.grace.dataset import LabelledFrame
from footfall_models.onnx_export import Feeds
from footfall_server.detection.package import ScoreMapping
from footfall_server.detection.runtime import Graph
from footfall_server.scoring import Scores, score
from footfall_server.scoring.sequence import MODA_RADIUS_M

MIN_RAW_SCORE = 0.05


def feeds_of(frame: LabelledFrame, size: tuple[int, int]) -> Feeds:
    images = np.stack([resize(image, size) for image in frame.images()])
    return {"images": images, "present": np.ones(len(images), np.float32)}


def detect(graph: Graph, frames: Sequence[LabelledFrame]) -> Table:
    """Detections with raw scores, each frame's best first."""
    _, height, width, _ = graph.input_shapes["images"]
    rows = []
    with progress_bar() as bar:
        task = bar.add_task(f"Checking {graph.path.name}", total=len(frames), note="")
        for frame in frames:
            found = graph.run(feeds_of(frame, (width, height)))
            scores = found["scores"]
            table = np.column_stack([np.full(len(scores), frame.number), found["positions_m"], scores])
            rows.append(table[scores >= MIN_RAW_SCORE])
            bar.advance(task)
    table = np.concatenate(rows)
    return Table(table[:, 0].astype(np.int64), scores=table[:, 3], positions_m=table[:, 1:3])


def correctness(detections: Table, frames: Sequence[LabelledFrame]) -> np.ndarray:
    """Which detections are the best-scored of a person. A second one of the same person is wrong."""
    assert detections.positions_m is not None
    unclaimed = {frame.number: frame.positions_m for frame in frames}
    correct = np.zeros(len(detections), bool)
    for row, (number, position_m) in enumerate(zip(detections.frames, detections.positions_m, strict=True)):
        distances_m = np.linalg.norm(unclaimed[number] - position_m, axis=1)
        if (distances_m < MODA_RADIUS_M).any():
            unclaimed[number] = np.delete(unclaimed[number], distances_m.argmin(), axis=0)
            correct[row] = True
    return correct


def accuracy(detections: Table, mapping: ScoreMapping, frames: Sequence[LabelledFrame]) -> Scores:
    """Of the detections in `frames`, at the operating point."""
    assert detections.scores is not None
    numbers = [frame.number for frame in frames]
    truth = Table(
        np.repeat(numbers, [len(frame.positions_m) for frame in frames]),
        positions_m=np.concatenate([frame.positions_m for frame in frames]),
    )
    return score(truth, detections[mapping(detections.scores) >= 0.5].only(numbers))
