"""The network with its site's geometry and peak picking: the module that becomes the served graph."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from footfall.site import Site
from footfall_models.grace.geometry import Geometry, Grid
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import Preset


class Peaks(nn.Module):
    """The heatmap's 3×3 maxima, best first, padded with scores of zero."""

    centres_m: Tensor

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.cell_m = grid.cell_m
        self.count = math.ceil(grid.rows / 2) * math.ceil(grid.columns / 2)  # All that can fit.
        self.register_buffer("centres_m", torch.from_numpy(grid.centres_m()).float().flatten(0, 1))

    def forward(self, logits: Tensor, offsets: Tensor, coverage: Tensor) -> tuple[Tensor, Tensor]:
        heat = torch.where(coverage > 0, logits.sigmoid(), 0.0)
        peaks = torch.where(heat >= functional.max_pool2d(heat, 3, stride=1, padding=1), heat, 0.0)
        scores, cells = peaks.flatten().topk(self.count)
        positions_m = self.centres_m + self.cell_m * offsets.reshape(2, -1).T
        return positions_m.index_select(0, cells), scores


class Detector(nn.Module):
    def __init__(self, network: Grace, site: Site, preset: Preset) -> None:
        super().__init__()
        grid = Grid.for_site(site, preset)
        self.network = network
        self.peaks = Peaks(grid)
        for name, constant in Geometry.of(site.cameras, site.floor, grid, preset.heights_m)._asdict().items():
            self.register_buffer(name, constant)
        self.eval()

    def forward(self, images: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Positions in metres and their raw scores."""
        geometry = Geometry(*map(self.get_buffer, Geometry._fields))
        maps = self.network(images, present, geometry)
        return self.peaks(maps.centres, maps.offsets, geometry.coverage(present))
