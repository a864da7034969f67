"""The first layer of every imported network."""

from collections.abc import Sequence

import torch


class Normalise(torch.nn.Module):
    """uint8 (n, height, width, 3) to the (n, 3, height, width) that a network was trained on."""

    def __init__(self, mean: Sequence[float], std: Sequence[float]) -> None:
        """`mean` and `std` are those of pixels from 0 to 1."""
        super().__init__()
        self.mean = torch.nn.Buffer(255 * torch.tensor(mean, dtype=torch.float32).view(1, 3, 1, 1))
        self.scale = torch.nn.Buffer(1 / (255 * torch.tensor(std, dtype=torch.float32).view(1, 3, 1, 1)))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return (images.permute(0, 3, 1, 2).float() - self.mean) * self.scale
