"""A detector's ONNX graphs."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from footfall.errors import FootfallError
from footfall_models.grace.detector import Detector
from footfall_models.onnx_export import Feeds, export_module, write_fp16, write_int8
from footfall_server.detection.package import GRAPH_FILES
from footfall_server.detection.runtime import Graph

OUTPUTS = ("positions_m", "scores")
KEEP_FLOAT = ("peaks", "network.centres", "network.offsets")
INT8_OPERATORS = ("Conv", "Relu", "Add", "MaxPool", "Resize")
SCORE_TOLERANCE, POSITION_TOLERANCE_M = 2e-3, 5e-3


def write_graphs(detector: Detector, samples: list[Feeds], folder: Path) -> None:
    """All three precisions. `samples` set the ranges of int8."""
    fp32 = folder / GRAPH_FILES["fp32"]
    export_module(
        detector, {name: torch.from_numpy(feed) for name, feed in samples[0].items()}, OUTPUTS, fp32
    )
    write_fp16(fp32, folder / GRAPH_FILES["fp16"], KEEP_FLOAT)
    write_int8(
        fp32, folder / GRAPH_FILES["int8"], samples, (*KEEP_FLOAT, "network.fusion.gate"), INT8_OPERATORS
    )


def check_against_pytorch(graph: Graph, detector: Detector, samples: Iterable[Feeds]) -> None:
    for feeds in samples:
        found = graph.run(feeds)
        with torch.inference_mode():
            positions_m, scores = (
                output.numpy() for output in detector(*map(torch.from_numpy, feeds.values()))
            )
        # Rounding may swap or merge peaks of all but equal score, so a few may find no partner.
        best = np.flatnonzero(scores >= scores[0] / 2)[:100]
        near = np.abs(positions_m[best, None] - found["positions_m"]).max(axis=-1) < POSITION_TOLERANCE_M
        alike = np.abs(scores[best, None] - found["scores"]) < SCORE_TOLERANCE
        matched = (near & alike).any(axis=1)
        if not matched.sum() > 0.8 * len(best):
            raise FootfallError(
                f"the exported graph gives only {matched.sum()} of PyTorch's {len(best)} best detections"
            )
