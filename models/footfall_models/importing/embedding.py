"""A timm network or an ONNX file as an embedding model, which describes how a person's crop looks."""

from pathlib import Path
from typing import Any

import onnx
import timm
import torch
from onnx import TensorProto, helper

from footfall.errors import InputError
from footfall_models.importing.conversion import convert
from footfall_models.importing.pixels import Normalise
from footfall_server.detection.devices import Device
from footfall_server.detection.models import EMBEDDING_BATCH, load_model
from footfall_server.detection.package import InputConvention, Manifest, Package

CROP_SIZE = (64, 128)


class Describer(torch.nn.Module):
    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.normalise = Normalise(backbone.pretrained_cfg["mean"], backbone.pretrained_cfg["std"])
        self.backbone = backbone

    def forward(self, images: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.backbone(self.normalise(images)),)


def import_timm(name: str, folder: Path, size: tuple[int, int] | None = None) -> None:
    """`name` is timm's, after `timm/`. The embedding is the input of the network's classifier."""
    try:
        backbone: Any = timm.create_model(name.removeprefix("timm/"), pretrained=True, num_classes=0)
    except (OSError, RuntimeError) as error:
        raise InputError(f"{name} cannot be loaded from timm: {error}") from None
    about = backbone.pretrained_cfg
    own_size = about["input_size"][:0:-1] if about.get("fixed_input_size") else CROP_SIZE
    manifest = Manifest(
        kind="embedding",
        architecture=about["architecture"],
        source=name,
        input=InputConvention(sizes=(size or own_size,)),
        licence=about.get("license") or "not stated",
        training_data=f"timm's weights {about.get('tag')}",
    )
    convert(Describer(backbone).eval(), Package(folder, manifest), ("embeddings",), EMBEDDING_BATCH)


def import_onnx(path: Path, folder: Path, size: tuple[int, int] | None = None) -> None:
    """The graph takes float32 RGB (n, 3, height, width) with ImageNet's normalisation, as ReID nets do."""
    try:
        model = onnx.load(path)
    except Exception as error:  # protobuf's and onnx's errors share no base class
        raise InputError(f"{path} cannot be read as ONNX: {error}") from None
    graph = model.graph
    constants = {constant.name for constant in graph.initializer}
    inputs = [node for node in graph.input if node.name not in constants]
    shape = [axis.dim_value for axis in inputs[0].type.tensor_type.shape.dim] if len(inputs) == 1 else []
    if len(shape) != 4 or shape[1] != 3 or inputs[0].type.tensor_type.elem_type != TensorProto.FLOAT:
        raise InputError(f"{path} must have one float32 input of the shape (n, 3, height, width)")
    if len(graph.output) != 1 or len(graph.output[0].type.tensor_type.shape.dim) == 3:
        raise InputError(
            f"{path} must have one output, a vector for each crop: only embedding models import from ONNX"
        )
    if all(shape[2:]):
        size = shape[3], shape[2]
    elif not size:
        raise InputError(f"{path} does not fix its input size; give it with --size, such as 128x256")
    _wrap(model, inputs[0].name, (shape[0] or EMBEDDING_BATCH, size[1], size[0], 3))
    manifest = Manifest(
        kind="embedding",
        architecture="onnx",
        source=path.name,
        input=InputConvention(sizes=(size,)),
        licence="not stated",
        training_data="not stated",
    )
    package = Package(folder, manifest)
    onnx.save(model, package.graph())
    load_model(package, Device.CPU).warm_up()
    package.save()


def _wrap(model: onnx.ModelProto, first: str, image_shape: tuple[int, ...]) -> None:
    """Put the package's input and output around the graph's own."""
    onnx.compose.add_prefix(model, "own.", inplace=True)
    graph, first = model.graph, f"own.{first}"
    normalise = Normalise(timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD)
    graph.initializer.extend(
        onnx.numpy_helper.from_array(value.numpy(), name) for name, value in normalise.named_buffers()
    )
    nodes = [
        helper.make_node("Transpose", ["images"], ["planes"], perm=[0, 3, 1, 2]),
        helper.make_node("Cast", ["planes"], ["floats"], to=TensorProto.FLOAT),
        helper.make_node("Sub", ["floats", "mean"], ["centred"]),
        helper.make_node("Mul", ["centred", "scale"], [first]),
        *graph.node,
        helper.make_node("Flatten", [graph.output[0].name], ["embeddings"]),
    ]
    images = helper.make_tensor_value_info("images", TensorProto.UINT8, image_shape)
    embeddings = helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, [image_shape[0], None])
    kept_inputs = [node for node in graph.input if node.name != first]
    graph.CopyFrom(
        helper.make_graph(nodes, graph.name, [images, *kept_inputs], [embeddings], graph.initializer)
    )
