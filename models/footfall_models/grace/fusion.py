"""From each camera's features to one map of the floor: both branches, ray conditioning and the gate.

A volume is held as an image with its heights one below the other, (channels, heights × rows, columns),
so that 4-D sampling, pointwise convolutions and 2-D norms all apply to it.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from footfall_models.grace.geometry import Geometry
from footfall_models.grace.presets import Preset, Variant
from footfall_models.layers import Norm, conv_norm_relu


def _sample(features: Tensor, points: Tensor) -> Tensor:
    return functional.grid_sample(features.float(), points, align_corners=False)


def _stack_cameras(maps: Tensor) -> Tensor:
    return maps.reshape(1, -1, *maps.shape[2:])


def _floor_projection(inputs: int, outputs: int, norm: Norm) -> nn.Sequential:
    return conv_norm_relu(inputs, outputs, 3, norm).append(nn.Conv2d(outputs, outputs, 1))


def _controlled(rays: Tensor, variant: Variant) -> Tensor:
    """The rays, or what one of the paper's controls puts in their place."""
    match variant:
        case "zero-rays":
            return torch.zeros_like(rays)
        case "constant-rays":
            return torch.full_like(rays, 0.5**0.5)
        case "wrong-rays":
            return rays.roll(1, dims=0)
    return rays


class VolumeBranch(nn.Module):
    """V = ψ({ρ([U_c, R_c])}).

    ρ is pointwise and sampling is linear, so ρ's weights for U act on the image, before it is lifted.
    """

    def __init__(self, preset: Preset, cameras: int, variant: Variant, norm: Norm) -> None:
        super().__init__()
        self.variant = variant
        self.heights = len(preset.heights_m)
        stacked, channels = cameras * preset.ray_channels, preset.volume_channels
        self.compress = nn.Conv2d(preset.image_channels, preset.ray_channels, 1)
        self.condition = None if variant == "vgf" else nn.Conv2d(2, preset.ray_channels, 1, bias=False)
        convolution = nn.Conv2d if preset.volume_kernel == 1 else nn.Conv3d
        self.fuse = convolution(
            stacked, channels, preset.volume_kernel, padding=preset.volume_kernel // 2, bias=False
        )
        self.mix = nn.Sequential(norm(channels), nn.ReLU(inplace=True), nn.Conv2d(channels, channels, 1))
        self.project = _floor_projection(channels * self.heights, preset.floor_channels, norm)

    def forward(self, features: Tensor, geometry: Geometry, present: Tensor) -> Tensor:
        lifted = _sample(self.compress(features) * present, geometry.voxels)
        if self.condition is not None:
            rays = self.condition(_controlled(geometry.rays, self.variant) * (geometry.seen * present))
            lifted = (lifted.unflatten(2, (self.heights, -1)) + rays.unsqueeze(2)).flatten(2, 3)
        volume = _stack_cameras(lifted.relu())
        if isinstance(self.fuse, nn.Conv3d):
            volume = self.fuse(volume.unflatten(2, (self.heights, -1))).flatten(2, 3)
        else:
            volume = self.fuse(volume)
        return self.project(self.mix(volume).reshape(1, -1, *geometry.seen.shape[2:]))


class Fusion(nn.Module):
    """Z = g·V + (1 − g)·H, with g = ½·sigmoid(conv([H, V, m])) + ½·(1 − m)."""

    def __init__(self, preset: Preset, cameras: int, variant: Variant, norm: Norm) -> None:
        super().__init__()
        self.homography = _floor_projection(cameras * preset.image_channels, preset.floor_channels, norm)
        self.volume = None
        if variant != "homography":
            self.volume = VolumeBranch(preset, cameras, variant, norm)
            self.gate = nn.Conv2d(2 * preset.floor_channels + 1, 1, 1)

    def forward(self, features: Tensor, geometry: Geometry, present: Tensor) -> Tensor:
        flags = present.view(-1, 1, 1, 1)
        flat = self.homography(_stack_cameras(_sample(features * flags, geometry.ground)))
        if self.volume is None:
            return flat
        lifted = self.volume(features, geometry, flags)
        coverage = geometry.coverage(present)
        gate = 0.5 * (self.gate(torch.cat([flat, lifted, coverage], dim=1)).sigmoid() + 1 - coverage)
        return flat + gate * (lifted - flat)
