"""What a host really does with a model: where its nodes run, how exact and how fast they are."""

import json
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from footfall_server.detection.models import Model
from footfall_server.detection.package import Precision
from footfall_server.detection.runtime import Graph, session_options

MAX_FP16_ERROR = 0.05
# They work out shapes, which ONNX Runtime keeps on the CPU by design.
SHAPE_OPERATORS = frozenset(
    "Add Cast Concat ConstantOfShape Div Equal Expand Gather Mul Range Reshape Shape Slice Squeeze Sub "  # noqa: SIM905
    "Unsqueeze Where".split()
)


def sample_images(shape: tuple[int, ...]) -> np.ndarray:
    """Seeded blotches: unlike a blank frame, they excite every layer."""
    batch, height, width, _ = shape
    coarse = np.random.default_rng(0).integers(
        0, 256, (batch, height // 16 + 1, width // 16 + 1, 3), np.uint8
    )
    return np.stack([cv2.resize(image, (width, height)) for image in coarse])


def sample_feeds(model: Model) -> dict[str, np.ndarray]:
    return model.feeds(sample_images(model.image_shapes[0]))


def node_placement(model: Model) -> dict[str, Counter[str]]:
    """For each provider, how many nodes of each operator it ran."""
    with tempfile.TemporaryDirectory() as folder:
        options = session_options()
        options.enable_profiling = True
        options.profile_file_prefix = str(Path(folder) / "profile")
        graph = Graph(model.graph.path, model.device, image_shapes=model.image_shapes, options=options)
        graph.run(sample_feeds(model))
        events = json.loads(Path(graph.session.end_profiling()).read_text(encoding="utf-8"))
    placement: dict[str, Counter[str]] = defaultdict(Counter)
    for event in events:
        if provider := event.get("args", {}).get("provider"):
            placement[provider][event["args"]["op_name"]] += 1
    return dict(placement)


def precision_error(model: Model, precision: Precision, feeds: dict[str, np.ndarray] | None = None) -> float:
    """The largest difference from fp32 on the CPU: in mapped scores, or in the direction of embeddings.

    Scores are compared by rank, since near ties between peaks may come out in another order.
    """
    feeds = feeds or sample_feeds(model)
    exact = Graph(model.package.graph("fp32")).run(feeds)
    found = Graph(model.package.graph(precision), model.device, image_shapes=model.image_shapes).run(feeds)
    if not all(np.isfinite(values).all() for values in found.values()):
        return float("inf")
    if mapping := model.package.manifest.score_mapping:
        return float(np.abs(mapping(np.sort(exact["scores"])) - mapping(np.sort(found["scores"]))).max())
    first, second = (
        out["embeddings"] / np.linalg.norm(out["embeddings"], axis=1)[:, None] for out in (exact, found)
    )
    return float(np.linalg.norm(first - second, axis=1).max())


def run_time_s(model: Model, budget_s: float = 2.0) -> float:
    """The median time of one run."""
    feeds, times = sample_feeds(model), list[float]()
    while len(times) < 3 or sum(times) < budget_s:
        started = time.perf_counter()
        model.graph.run(feeds)
        times.append(time.perf_counter() - started)
    return statistics.median(times)
