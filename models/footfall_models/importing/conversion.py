"""An imported network written as graphs, each checked against what it came from."""

import logging
from collections.abc import Iterable

import numpy as np
import torch

from footfall.errors import InputError
from footfall_models.onnx_export import export_module, write_fp16
from footfall_server.detection.devices import Device
from footfall_server.detection.models import load_model
from footfall_server.detection.package import Package
from footfall_server.diagnosis import MAX_FP16_ERROR, precision_error, sample_images

log = logging.getLogger("footfall")

MAX_EXPORT_ERROR = 1e-3


def _rows(outputs: Iterable) -> np.ndarray:
    """One for each crop of an embedding model, or each detection of a detector."""
    arrays = list(map(np.asarray, outputs))
    return arrays[0] if len(arrays) == 1 else np.column_stack([array[0] for array in arrays])


def convert(network: torch.nn.Module, package: Package, outputs: tuple[str, ...], batch: int = 1) -> None:
    """Write `network` into the package's folder, with the manifest."""
    sizes = package.manifest.input.sizes
    example = torch.from_numpy(sample_images((batch, sizes[0][1], sizes[0][0], 3)))
    export_module(network, {"images": example}, outputs, package.graph(), (1, 2) if len(sizes) > 1 else ())
    model = load_model(package, Device.CPU)
    # The last shape is not the one that was traced, so it shows a size that the export has baked in.
    images = sample_images(model.image_shapes[-1])
    found = model.graph.run({"images": images})
    with torch.inference_mode():
        expected = network(torch.from_numpy(images))
    exported, own = (_rows(each) for each in (map(found.get, outputs), expected))
    # Networks that choose their queries by score may order those of all but equal score another way.
    errors = np.abs(own[:, None] - exported).max(axis=2).min(axis=1) / max(1.0, np.abs(own).max())
    if not (error := np.quantile(errors, 0.9)) <= MAX_EXPORT_ERROR:
        raise InputError(f"this network cannot be exported: its outputs differ from PyTorch's by {error:.2g}")
    write_fp16(package.graph(), package.graph("fp16"), keep_float=["normalise", "read_out"])
    if precision_error(model, "fp16") <= MAX_FP16_ERROR:
        package = Package(
            package.folder, package.manifest.model_copy(update={"precisions": ("fp32", "fp16")})
        )
    else:
        package.graph("fp16").unlink()
        log.warning("fp16 is too inexact for this network, so a GPU will run it in fp32")
    package.save()
