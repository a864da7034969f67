"""A ResNet-18 cut down to one block a stage and its strongest channels, for speed on a CPU."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval
from torchvision.models.resnet import BasicBlock

from footfall_models.layers import BACKBONE, PIXEL_DEVIATION, PIXEL_MEAN, halving_stage


def _strongest(norm: nn.BatchNorm2d, reader: nn.Conv2d, count: int) -> Tensor:
    """The channels of `norm` that count most in the convolution that reads them."""
    return (norm.weight.abs() * reader.weight.transpose(0, 1).flatten(1).norm(dim=1)).topk(count).indices


def _inherit(
    layer: Sequence[nn.Module], source: Sequence[nn.Module], inputs: Tensor, outputs: Tensor
) -> None:
    """For a convolution and its norm, which learns its statistics afresh, so filters may have unit length."""
    (conv, norm), (source_conv, source_norm) = layer, source
    filters = source_conv.get_parameter("weight")[outputs][:, inputs]
    conv.get_parameter("weight").copy_(functional.normalize(filters, dim=(1, 2, 3)))  # type: ignore[arg-type]
    for name, parameter in norm.named_parameters():
        parameter.copy_(source_norm.get_parameter(name)[outputs])


def _as_six_by_six(filters: Tensor) -> Tensor:
    """The first row and column of the 7×7 filters, which hold 4% of their energy, are added to the second."""
    filters = filters.clone()
    filters[:, :, 1] += filters[:, :, 0]
    filters[:, :, :, 1] += filters[:, :, :, 0]
    return filters[:, :, 1:, 1:]


def _in_blocks(images: Tensor) -> Tensor:
    """From (n, height, width, 3) to (n, 12, height / 2, width / 2), where the stem runs twice as fast."""
    count, height, width, _ = images.shape
    blocks = images.reshape(count, height // 2, 2, width // 2, 6).transpose(2, 3)
    return blocks.flatten(3).permute(0, 3, 1, 2)


class NarrowResNet(nn.Module):
    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        self.stem = nn.Conv2d(12, channels[0], 3, padding=1).requires_grad_(False)
        self.blocks = nn.ModuleList([BasicBlock(channels[0], channels[0])])
        for inputs, outputs in pairwise(channels):
            self.blocks.extend(halving_stage(inputs, outputs, 1, nn.BatchNorm2d))

    @torch.no_grad()
    def start_from_imagenet(self) -> None:
        resnet: Any = timm.create_model(BACKBONE, pretrained=True).eval()
        kept = _strongest(resnet.bn1, resnet.layer1[0].conv1, self.stem.out_channels)
        stem = fuse_conv_bn_eval(resnet.conv1, resnet.bn1)
        filters = _as_six_by_six(stem.weight[kept]).permute(0, 2, 3, 1) / PIXEL_DEVIATION
        self.stem.load_state_dict({"weight": _in_blocks(filters), "bias": stem.bias[kept]})
        block: Any
        for number, block in enumerate(self.blocks, 1):
            source, following = resnet.get_submodule(f"layer{number}")
            inputs, count = kept, block.conv1.out_channels
            inner = _strongest(source.bn1, source.conv2, count)
            if block.downsample:
                kept = _strongest(source.bn2, following.conv1, count)
                _inherit(block.downsample, source.downsample, inputs, kept)
            _inherit((block.conv1, block.bn1), (source.conv1, source.bn1), inputs, inner)
            _inherit((block.conv2, block.bn2), (source.conv2, source.bn2), inner, kept)

    def forward(self, images: Tensor) -> list[Tensor]:
        """Maps at strides 4, 8, 16 and 32."""
        stem = self.stem(_in_blocks(images).float() - PIXEL_MEAN)
        maps = [functional.max_pool2d(stem.relu_(), 3, stride=2, padding=1)]
        for block in self.blocks:
            maps.append(block(maps[-1]))
        return maps[1:]
