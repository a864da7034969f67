"""A timm network or an ONNX file as an embedding model, which describes how a person's crop looks."""

from pathlib import Path
from typing import Any

import timm
import torch

from footfall.errors import InputError
from footfall_models.importing.conversion import convert
from footfall_models.importing.onnx_files import OnnxFile, save_checked
from footfall_models.importing.pixels import Normalise
from footfall_server.detection.models import EMBEDDING_BATCH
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


def import_onnx(file: OnnxFile, folder: Path) -> None:
    """The graph takes RGB with ImageNet's normalisation, as ReID networks do."""
    batch, (width, height) = file.batch or EMBEDDING_BATCH, file.size
    text = f"""
    describer (uint8[{batch}, {height}, {width}, 3] images) => (float[{batch}, length] embeddings) {{
        planes = Transpose<perm=[0, 3, 1, 2]>(images)
        floats = Cast<to=1>(planes)
        centred = Sub(floats, mean)
        pixels = Mul(centred, scale)
        raw = Identity(pixels)
        embeddings = Flatten(raw)
    }}"""
    normalise = Normalise(timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD)
    manifest = Manifest(
        kind="embedding",
        architecture="onnx",
        source=file.path.name,
        input=InputConvention(sizes=(file.size,)),
        licence="not stated",
        training_data="not stated",
    )
    save_checked(file.wrapped(text, **dict(normalise.named_buffers())), Package(folder, manifest))
