"""A network's ONNX graphs."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch

from footfall.errors import FootfallError
from footfall_models.dynamictrack.recipe import Network
from footfall_models.dynamictrack.selection import OUTPUTS
from footfall_models.onnx_export import export_module, write_fp16, write_int8
from footfall_server.detection.package import GRAPH_FILES
from footfall_server.detection.runtime import Graph

TRACING_SHAPE = (192, 256, 3)
INT8_OPERATORS = ("Conv", "Relu", "Add", "MaxPool", "Resize")
TOLERANCE = 2e-3


def write_graphs(network: Network, samples: Sequence[np.ndarray], folder: Path) -> None:
    """All three precisions. The images `samples` set the ranges of int8."""
    fp32, batches = folder / GRAPH_FILES["fp32"], network.tile_batch > 1
    images = torch.zeros(2 if batches else 1, *TRACING_SHAPE, dtype=torch.uint8)
    with torch.inference_mode():
        outputs = list(network(images))
    export_module(network, {"images": images}, outputs, fp32, (0, 1, 2) if batches else (1, 2))
    write_fp16(fp32, folder / GRAPH_FILES["fp16"], network.exact)
    feeds = ({"images": image[None]} for image in samples)
    write_int8(fp32, folder / GRAPH_FILES["int8"], feeds, network.exact, INT8_OPERATORS)


def check_against_pytorch(graph: Graph, network: Network, images: Iterable[np.ndarray]) -> None:
    for image in images:
        found = graph.run({"images": image[None]})
        with torch.inference_mode():
            wanted = {name: output.numpy() for name, output in network(torch.from_numpy(image[None])).items()}
        for names in OUTPUTS[: network.parts]:
            exported, own = (
                np.column_stack([one[name][0] for name in names if name in one]) for one in (found, wanted)
            )
            # Rounding may swap or merge detections of all but equal score, so a few may find no partner.
            scores = wanted[names[1]][0]
            best = own[scores >= scores.max() / 2][:100]
            matched = np.isclose(best[:, None], exported, TOLERANCE, TOLERANCE).all(axis=-1).any(axis=1)
            if not matched.sum() > 0.8 * len(best):
                raise FootfallError(
                    f"the exported graph gives only {matched.sum()} of PyTorch's {len(best)} best {names[0]}"
                )
