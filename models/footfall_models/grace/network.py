"""The network. It takes one frame set at a time: the cameras are the encoder's batch."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

from torch import Tensor, nn

from footfall_models.grace.encoder import Encoder
from footfall_models.grace.fusion import Fusion
from footfall_models.grace.geometry import Geometry
from footfall_models.grace.presets import Preset, Variant
from footfall_models.layers import Norm, UpPath, halving_stage

HEATMAP_BIAS = -2.19  # Every cell starts at a score of 0.1.


class Maps(NamedTuple):
    centres: Tensor
    """Logits that a person stands in the cell, (1, 1, rows, columns)."""
    offsets: Tensor
    """From the cell's centre to that person, x and y in cells, (1, 2, rows, columns)."""
    landmarks: Tensor
    """Logits of feet and of heads in each image, (cameras, 2, height / 4, width / 4). For training."""


class Decoder(nn.Module):
    """A U-Net over the floor."""

    def __init__(self, preset: Preset, norm: Norm) -> None:
        super().__init__()
        widths = (preset.floor_channels, *preset.decoder_channels)
        self.stages = nn.ModuleList(
            halving_stage(inputs, outputs, preset.decoder_blocks, norm)
            for inputs, outputs in pairwise(widths)
        )
        self.up = UpPath(widths, preset.floor_channels, norm)

    def forward(self, floor: Tensor) -> Tensor:
        maps = [floor]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        return self.up(maps)


def _heatmap_head(inputs: int, outputs: int) -> nn.Conv2d:
    head = nn.Conv2d(inputs, outputs, 1)
    assert head.bias is not None
    nn.init.constant_(head.bias, HEATMAP_BIAS)
    return head


class Grace(nn.Module):
    def __init__(self, preset: Preset, cameras: int, variant: Variant, pretrained: bool = False) -> None:
        super().__init__()
        norm: Norm = (
            nn.BatchNorm2d if preset.floor_norm == "batch" else partial(nn.InstanceNorm2d, affine=True)
        )
        self.encoder = Encoder(preset, pretrained)
        self.fusion = Fusion(preset, cameras, variant, norm)
        self.decoder = Decoder(preset, norm)
        self.centres = _heatmap_head(preset.floor_channels, 1)
        self.offsets = nn.Conv2d(preset.floor_channels, 2, 1)
        self.landmarks = _heatmap_head(preset.image_channels, 2)

    def forward(self, images: Tensor, present: Tensor, geometry: Geometry) -> Maps:
        """`images` is uint8 RGB, (cameras, height, width, 3); `present` is 1 or 0 for each camera."""
        features = self.encoder(images)
        floor = self.decoder(self.fusion(features, geometry, present))
        return Maps(self.centres(floor), self.offsets(floor), self.landmarks(features))
