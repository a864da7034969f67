"""A user's ONNX file, and our own nodes around it."""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto

from footfall.errors import InputError
from footfall.images import Size
from footfall_models.onnx_export import OPSET
from footfall_server.detection.devices import Device
from footfall_server.detection.models import load_model
from footfall_server.detection.package import Package


class OnnxFile:
    """One float32 input (n, 3, height, width) and one output."""

    def __init__(self, path: Path, size: Size | None) -> None:
        try:
            self.path, self.model = path, onnx.load(path)
        except Exception as error:  # protobuf's and onnx's errors share no base class
            raise InputError(f"{path} cannot be read as ONNX: {error}") from None
        graph = self.model.graph
        constants = {constant.name for constant in graph.initializer}
        inputs = [node for node in graph.input if node.name not in constants]
        shape = [axis.dim_value for axis in inputs[0].type.tensor_type.shape.dim] if len(inputs) == 1 else []
        if len(shape) != 4 or shape[1] != 3 or inputs[0].type.tensor_type.elem_type != TensorProto.FLOAT:
            raise InputError(f"{path} must have one float32 input of the shape (n, 3, height, width)")
        if len(graph.output) != 1:
            raise InputError(f"{path} must have one output, and has {len(graph.output)}")
        if not (size := (shape[3], shape[2]) if all(shape[2:]) else size):
            raise InputError(f"{path} does not fix its input size; give it with --size, such as 640x640")
        self.size, self.batch, self.input = size, shape[0], inputs[0].name
        self.is_detector = len(graph.output[0].type.tensor_type.shape.dim) == 3

    def wrapped(self, text: str, **constants: object) -> onnx.ModelProto:
        """`text` is a graph in ONNX's notation, in which `raw = Identity(pixels)` stands for the file's."""
        model = onnx.ModelProto()
        model.CopyFrom(self.model)
        if next(one.version for one in model.opset_import if one.domain in ("", "ai.onnx")) < OPSET:
            try:
                model = onnx.version_converter.convert_version(model, OPSET)
            except RuntimeError as error:
                raise InputError(f"{self.path} cannot be brought to opset {OPSET}: {error}") from None
        onnx.compose.add_prefix(model, "own.", inplace=True)
        own, outer = model.graph, onnx.parser.parse_graph(text)
        nodes = []
        for node in outer.node:
            if list(node.output) == ["raw"]:
                nodes += [onnx.helper.make_node("Identity", ["pixels"], [f"own.{self.input}"]), *own.node]
                node.input[0] = own.output[0].name
            nodes.append(node)
        used = {name for node in nodes for name in node.input}
        values = [
            onnx.numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items() if name in used
        ]
        own.CopyFrom(
            onnx.helper.make_graph(nodes, own.name, outer.input, outer.output, [*own.initializer, *values])
        )
        model.ir_version = max(model.ir_version, 8)
        return model


def save_checked(model: onnx.ModelProto, package: Package) -> None:
    onnx.save(model, package.graph())
    load_model(package, Device.CPU).warm_up()
    package.save()
