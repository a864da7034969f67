"""From a PyTorch module to an ONNX file, and from that to its fp16 and int8 twins.

Nodes are named after the submodule that they come from, so `keep_float=["heads.box"]` leaves all of
that submodule in fp32.
"""

import ast
import logging
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import torch

Feeds = dict[str, np.ndarray]

OPSET = 18  # From opset 20 on, older runtimes have no CUDA kernel for GridSample.


@contextmanager
def _without_advice() -> Iterator[None]:
    """The exporter and the quantiser log advice on their own use, which our users cannot act on."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def export_module(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    path: Path,
    free_axes: Sequence[int] = (),
) -> None:
    """Write `module(*inputs.values())` as one file, with the shapes of `inputs` fixed but for `free_axes`."""
    free = dict.fromkeys(free_axes, torch.export.Dim.DYNAMIC)
    with _without_advice():
        program = torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            opset_version=OPSET,
            dynamic_shapes=[free] * len(inputs) if free else None,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for node in graph.node:
        notes = {note.key: note.value for note in node.metadata_props}
        scopes = ast.literal_eval(notes.get("pkg.torch.onnx.name_scopes", "[]"))[:-1]
        node.name = f"{scopes[-1] if scopes else ''}.{node.name}"
    # The exporter's notes hold stack traces, with the paths of the machine that ran it.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    onnx.save(model, path)


def _nodes_of(model: onnx.ModelProto, submodules: Collection[str]) -> list[str]:
    prefixes = tuple(f"{name}." for name in submodules)
    return [node.name for node in model.graph.node if node.name.startswith(prefixes)]


def write_fp16(source: Path, target: Path, keep_float: Collection[str] = ()) -> None:
    """Inputs, outputs and GridSample (whose CUDA kernel is fp32 only) keep their types."""
    from onnxruntime.transformers.float16 import DEFAULT_OP_BLOCK_LIST, convert_float_to_float16
    from onnxruntime.transformers.onnx_model import OnnxModel

    model = onnx.load(source)
    own_nodes = {node.name for node in model.graph.node}
    with _without_advice():
        model = convert_float_to_float16(
            model,
            keep_io_types=True,
            op_block_list=[*DEFAULT_OP_BLOCK_LIST, "GridSample"],
            node_block_list=_nodes_of(model, keep_float),
        )
    # The converter rounds to fp16 and back between two fp32 nodes: read the unrounded value instead.
    added_casts = {node.output[0]: node for node in model.graph.node if node.name not in own_nodes}
    for cast in list(added_casts.values()):
        if rounding := added_casts.get(cast.input[0]):
            cast.CopyFrom(onnx.helper.make_node("Identity", rounding.input, cast.output, cast.name))
    editor = OnnxModel(model)
    editor.prune_graph()
    editor.topological_sort()
    onnx.save(editor.model, target)


def write_int8(
    source: Path,
    target: Path,
    samples: Iterable[Feeds],
    keep_float: Collection[str] = (),
    operators: Sequence[str] = ("Conv",),
) -> None:
    """Quantise `operators`, with the ranges that they meet on `samples`."""
    from onnxruntime import quantization

    remaining = iter(samples)

    class Reader(quantization.CalibrationDataReader):  # type: ignore[misc]
        def get_next(self) -> Feeds | None:
            return next(remaining, None)

    with _without_advice():
        quantization.quantize_static(
            source,
            target,
            Reader(),
            op_types_to_quantize=list(operators),
            nodes_to_exclude=_nodes_of(onnx.load(source), keep_float),
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
            reduce_range=True,  # Full 8-bit weights saturate on processors without VNNI.
        )
