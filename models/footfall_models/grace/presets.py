"""The sizes of the network, and how long each is trained."""

from dataclasses import dataclass, replace
from typing import Literal

PresetName = Literal["compact", "tiny", "paper"]
Variant = Literal["full", "homography", "vgf", "zero-rays", "constant-rays", "wrong-rays"]


@dataclass(frozen=True)
class Preset:
    input_pixels: int
    """The most pixels in one camera's input."""
    person_height_px: float | None
    """Below that limit, the input shrinks until the median person is this tall."""
    cell_m: float
    heights_m: tuple[float, ...]
    encoder_blocks: tuple[int, ...]
    """How many of its two blocks each stage of ResNet-18 keeps."""
    frozen_stages: int
    """Leading stages, the stem being the first, that keep their ImageNet weights."""
    image_channels: int
    ray_channels: int
    """What ρ leaves of each camera's lifted feature."""
    volume_channels: int
    volume_kernel: int
    floor_channels: int
    decoder_channels: tuple[int, ...]
    decoder_blocks: int
    floor_norm: Literal["batch", "instance"]
    steps: int
    learning_rate: float
    muon: bool


_COMPACT = Preset(
    input_pixels=640 * 352,
    person_height_px=62,
    cell_m=0.2,
    heights_m=(0.15, 0.5, 0.9, 1.3, 1.6, 1.9),
    encoder_blocks=(2, 2),
    frozen_stages=2,
    image_channels=32,
    ray_channels=16,
    volume_channels=32,
    volume_kernel=1,
    floor_channels=48,
    decoder_channels=(64, 96),
    decoder_blocks=1,
    floor_norm="batch",
    steps=2500,
    learning_rate=6e-3,
    muon=True,
)

PRESETS: dict[PresetName, Preset] = {
    "compact": _COMPACT,
    "tiny": replace(
        _COMPACT,
        person_height_px=40,
        heights_m=(0.25, 0.75, 1.25, 1.75),
        encoder_blocks=(1, 1),
        floor_channels=32,
        decoder_channels=(48, 64),
    ),
    "paper": Preset(
        input_pixels=1280 * 720,
        person_height_px=None,
        cell_m=0.1,
        heights_m=(0.25, 0.75, 1.25, 1.75),
        encoder_blocks=(2, 2, 2),
        frozen_stages=0,
        image_channels=128,
        ray_channels=128,
        volume_channels=128,
        volume_kernel=3,
        floor_channels=256,
        decoder_channels=(64, 128, 256),
        decoder_blocks=2,
        floor_norm="instance",
        steps=18000,
        learning_rate=1e-3,
        muon=False,
    ),
}
