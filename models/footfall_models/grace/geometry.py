"""What the calibration gives the network: the floor grid, the input size, sampling points and rays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from footfall.errors import InputError, LimitError
from footfall.site import Camera, Floor, Site
from footfall_models.grace.presets import Preset

PERSON_HEIGHT_M = 1.7
MAX_CAMERA_CELLS = 2_000_000
"""Cells times cameras. The compact preset needs about 8 GB to train at this limit."""
INPUT_STEP_PX = 16
OUTSIDE = 2.0  # In sampling coordinates the image spans -1 to 1, and all else reads as zero.


def at_height(positions_m: np.ndarray, height_m: float) -> np.ndarray:
    return np.insert(positions_m, 2, height_m, axis=-1)


@dataclass(frozen=True)
class Grid:
    """Square cells. Rows run along y and columns along x, from the corner `origin_m`."""

    origin_m: tuple[float, float]
    rows: int
    columns: int
    cell_m: float

    @classmethod
    def around(cls, low_m: np.ndarray, high_m: np.ndarray, cell_m: float, multiple: int) -> Self:
        counts = multiple * np.ceil((high_m - low_m) / (multiple * cell_m) - 1e-6)
        x_m, y_m = ((low_m + high_m - counts * cell_m) / 2).tolist()
        return cls((x_m, y_m), int(counts[1]), int(counts[0]), cell_m)

    @classmethod
    def for_site(cls, site: Site, preset: Preset) -> Self:
        """The smallest grid that holds all the floor that a camera sees, and that the decoder can halve."""
        floor, cell_m = site.floor, preset.cell_m
        whole = cls.around(floor.origin_m, floor.origin_m + floor.size_m, cell_m, 1)
        if whole.rows * whole.columns * len(site.cameras) > MAX_CAMERA_CELLS:
            raise LimitError(
                f"the floor ({floor}) is too large: {len(site.cameras)} cameras can cover "
                f"{MAX_CAMERA_CELLS * cell_m**2 / len(site.cameras):,.0f} m². Split it into several sites"
            )
        seen = Geometry.of(site.cameras, floor, whole, preset.heights_m).seen[:, 0].numpy() > 0
        if blind := [name for name, cells in zip(site.camera_names, seen, strict=True) if not cells.any()]:
            raise InputError(
                f"camera {', '.join(blind)} sees none of the floor ({floor}): "
                "look at `footfall site check`, or leave it out with --cameras"
            )
        centres_m = whole.centres_m()[seen.any(axis=0)]
        low_m, high_m = centres_m.min(axis=0) - cell_m / 2, centres_m.max(axis=0) + cell_m / 2
        return cls.around(low_m, high_m, cell_m, 2 ** len(preset.decoder_channels))

    def centres_m(self) -> np.ndarray:
        """(rows, columns, 2)."""
        indices = np.stack(np.meshgrid(np.arange(self.columns), np.arange(self.rows)), axis=-1)
        return (indices + 0.5) * self.cell_m + self.origin_m


def input_size(site: Site, grid: Grid, preset: Preset) -> tuple[int, int]:
    """Width and height of the network's input. Near cameras need few pixels, and cost little."""
    centres_m = grid.centres_m()
    sides = []
    for camera in site.cameras:
        full = np.array([camera.width_px, camera.height_px])
        scale = min(1.0, np.sqrt(preset.input_pixels / full.prod()))
        middles_m = at_height(centres_m, PERSON_HEIGHT_M / 2)
        middles_m = middles_m[camera.sees(middles_m)]
        if preset.person_height_px and len(middles_m):
            # Not the projected height, which is nought under a camera that looks straight down.
            distance_m = np.median(np.linalg.norm(middles_m - camera.position_m, axis=-1))
            scale = min(scale, preset.person_height_px * distance_m / (PERSON_HEIGHT_M * camera.focal_px[1]))
        sides.append(full * scale)
    width, height = np.maximum(np.round(np.mean(sides, axis=0) / INPUT_STEP_PX), 2) * INPUT_STEP_PX
    return int(width), int(height)


def _sampling_points(camera: Camera, points_m: np.ndarray) -> np.ndarray:
    pixels, valid = camera.project(points_m)
    points = (2 * pixels + 1) / (camera.width_px, camera.height_px) - 1
    return np.where(valid[..., None], points.clip(-OUTSIDE, OUTSIDE), OUTSIDE)


class Geometry(NamedTuple):
    """One entry a camera. All are constants of a served model."""

    ground: Tensor
    """Where each cell lies in the image, (cameras, rows, columns, 2)."""
    voxels: Tensor
    """The same at each height above it, (cameras, heights × rows, columns, 2)."""
    rays: Tensor
    """R: the direction from the camera to the cell, (cameras, 2, rows, columns)."""
    seen: Tensor
    """1 where the cell is on the site's floor and in view at some height, (cameras, 1, rows, columns)."""

    @classmethod
    def of(
        cls, cameras: Sequence[Camera], floor: Floor, grid: Grid, heights_m: Sequence[float]
    ) -> "Geometry":
        centres_m = grid.centres_m()
        points_m = np.stack([at_height(centres_m, height_m) for height_m in (0.0, *heights_m)])
        points = np.stack([_sampling_points(camera, points_m) for camera in cameras])
        in_view = (np.abs(points[..., 0]) <= 1) & (np.abs(points[..., 1]) <= 1)
        gaps_m = np.abs(centres_m - floor.origin_m - floor.size_m / 2) - floor.size_m / 2
        seen = in_view.any(axis=1, keepdims=True) & (gaps_m < grid.cell_m / 2).all(axis=-1)
        rays = np.stack([np.moveaxis(centres_m - camera.position_m[:2], -1, 0) for camera in cameras])
        rays /= np.maximum(np.linalg.norm(rays, axis=1, keepdims=True), 1e-9)
        voxels = points[:, 1:].reshape(len(cameras), -1, grid.columns, 2)
        arrays = points[:, 0], voxels, rays, seen
        return cls(*(torch.from_numpy(np.ascontiguousarray(array, np.float32)) for array in arrays))

    def coverage(self, present: Tensor) -> Tensor:
        """m: the share of the cameras that are present and see the cell, (1, 1, rows, columns)."""
        return (self.seen * present.view(-1, 1, 1, 1)).mean(dim=0, keepdim=True)
