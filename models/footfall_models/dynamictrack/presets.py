"""The two networks, and how each is trained."""

from dataclasses import dataclass
from typing import Literal

PresetName = Literal["compact", "paper"]


@dataclass(frozen=True)
class OneStageShape:
    stage_channels: tuple[int, ...]
    """How many channels each stage of ResNet-18 keeps."""
    neck_channels: tuple[int, ...]
    """At strides 4, 8 and 16."""


@dataclass(frozen=True)
class TwoStageShape:
    backbone: Literal["resnet18", "resnet50"]
    pyramid_channels: int
    region_channels: int
    regions_taught: int
    """In each crop."""
    proposals: int


@dataclass(frozen=True)
class Preset:
    shape: OneStageShape | TwoStageShape
    crop_px: int
    crops: int
    """In each step."""
    steps: int
    learning_rate: float
    muon: bool


PRESETS: dict[PresetName, Preset] = {
    "compact": Preset(
        OneStageShape(stage_channels=(32, 64, 112, 128), neck_channels=(32, 48, 64)),
        crop_px=224,
        crops=3,
        steps=4000,
        learning_rate=4e-3,
        muon=True,
    ),
    "paper": Preset(
        TwoStageShape(
            "resnet50", pyramid_channels=256, region_channels=1024, regions_taught=512, proposals=1000
        ),
        crop_px=800,
        crops=2,
        steps=100_000,
        learning_rate=1e-4,
        muon=False,
    ),
}
