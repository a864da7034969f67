"""Building blocks of every network."""

from collections.abc import Callable, Sequence

from torch import Tensor, nn
from torch.nn import functional
from torchvision.models.resnet import BasicBlock

Norm = Callable[[int], nn.Module]

BACKBONE = "resnet18.a1_in1k"
# ImageNet's, over all three colours: one pair of numbers is ten times as fast to apply as three.
PIXEL_MEAN, PIXEL_DEVIATION = 114.0, 57.6


def normalised(images: Tensor) -> Tensor:
    """From uint8 (n, height, width, 3) to what an ImageNet network takes."""
    return (images.permute(0, 3, 1, 2).float() - PIXEL_MEAN) * (1 / PIXEL_DEVIATION)


def conv_norm(inputs: int, outputs: int, kernel: int, norm: Norm, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), norm(outputs))


def conv_norm_relu(inputs: int, outputs: int, kernel: int, norm: Norm) -> nn.Sequential:
    return conv_norm(inputs, outputs, kernel, norm).append(nn.ReLU(inplace=True))


def halving_stage(inputs: int, outputs: int, blocks: int, norm: Norm) -> nn.Sequential:
    """A stage of ResNet-18 with stride 2."""
    first = BasicBlock(inputs, outputs, 2, conv_norm(inputs, outputs, 1, norm, stride=2), norm_layer=norm)
    return nn.Sequential(first, *(BasicBlock(outputs, outputs, norm_layer=norm) for _ in range(blocks - 1)))


class UpPath(nn.Module):
    """Merges maps, each half the size of the one before, into one the size of the first."""

    def __init__(self, inputs: Sequence[int], channels: int, norm: Norm) -> None:
        super().__init__()
        self.skips = nn.ModuleList(conv_norm(count, channels, 1, norm) for count in inputs)
        self.merges = nn.ModuleList(conv_norm_relu(channels, channels, 3, norm) for _ in inputs[1:])

    def forward(self, maps: Sequence[Tensor]) -> Tensor:
        merged = self.skips[-1](maps[-1])
        for level in reversed(range(len(self.merges))):
            doubled = functional.interpolate(merged, scale_factor=2.0)
            merged = self.merges[level](doubled + self.skips[level](maps[level]))
        return merged
