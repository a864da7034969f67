"""Image features at stride 4, from the first stages of an ImageNet ResNet-18."""

import timm
from torch import Tensor, nn

from footfall_models.grace.presets import Preset
from footfall_models.layers import BACKBONE, UpPath, normalised

STRIDE = 4


class Encoder(nn.Module):
    def __init__(self, preset: Preset, pretrained: bool) -> None:
        super().__init__()
        resnet = timm.create_model(BACKBONE, pretrained=pretrained)
        self.stem = nn.Sequential(
            *(resnet.get_submodule(name) for name in ("conv1", "bn1", "act1", "maxpool"))
        )
        self.stages = nn.ModuleList(
            nn.Sequential(*list(resnet.get_submodule(f"layer{number}").children())[:blocks])
            for number, blocks in enumerate(preset.encoder_blocks, 1)
        )
        for stage in [self.stem, *self.stages][: preset.frozen_stages]:
            stage.requires_grad_(False)
        self.neck = UpPath([64, 128, 256][: len(self.stages)], preset.image_channels, nn.BatchNorm2d)

    def train(self, mode: bool = True) -> "Encoder":
        """The ResNet's batch norms keep their ImageNet statistics."""
        super().train(mode)
        self.stem.eval()
        self.stages.eval()
        return self

    def forward(self, images: Tensor) -> Tensor:
        maps = [self.stem(normalised(images))]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        return self.neck(maps[1:])
