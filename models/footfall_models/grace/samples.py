"""Training samples: a frame set seen through randomly changed cameras, and the maps that it should give."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from footfall.images import resize
from footfall.site import Camera
from footfall_models.grace.crowding import Crowds
from footfall_models.grace.dataset import FloorDataset
from footfall_models.grace.encoder import STRIDE
from footfall_models.grace.geometry import PERSON_HEIGHT_M, Geometry, Grid, at_height, input_size
from footfall_models.grace.presets import Preset
from footfall_models.training.colours import recoloured

SIGMA_CELLS = 1.5
LANDMARK_SIGMA_CELLS = 1.0
IGNORED_ABOVE = 0.2  # On the bell of an ignored place.
ZOOM = (0.8, 1.2)
SHIFT = 0.05  # Of the image's sides.
JITTER_DEG, JITTER_M = 0.15, 0.01
CAMERA_LOSS_RATE = 0.25  # The share of samples that lose a camera; of those, the share that lose another.


class Sample(NamedTuple):
    images: Tensor
    present: Tensor
    geometry: Geometry
    centres: Tensor
    offsets: Tensor
    landmarks: Tensor
    counted: Tensor
    """The cells where the labels say whether someone is there."""


def heatmap(points: np.ndarray, shape: tuple[int, int], sigma: float) -> np.ndarray:
    """Exactly 1 in the cell of each point (x, y in cells), and a Gaussian around it."""
    reach = int(np.ceil(3 * sigma))
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    bell = np.outer(bell, bell)
    padded = np.zeros((shape[0] + 2 * reach, shape[1] + 2 * reach), np.float32)
    for column, row in points[_inside(points, shape)].astype(int):
        window = padded[row : row + len(bell), column : column + len(bell)]
        np.maximum(window, bell, out=window)
    return padded[reach:-reach, reach:-reach]


def _inside(points: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.asarray(((points >= 0) & (points < shape[::-1])).all(axis=1))


def floor_targets(positions_m: np.ndarray, grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The centre heatmap, and in the 3×3 cells around each person the offset to them (elsewhere NaN)."""
    shape = grid.rows, grid.columns
    points = (positions_m - grid.origin_m) / grid.cell_m
    offsets = np.full((*shape, 2), np.nan, np.float32)
    for step in sorted(np.ndindex(3, 3), key=lambda step: step == (1, 1)):  # A person's own cell comes last.
        cells = np.floor(points) + step - 1
        inside = _inside(cells, shape)
        columns, rows = cells[inside].astype(int).T
        offsets[rows, columns] = (points - cells - 0.5)[inside]
    return heatmap(points, shape, SIGMA_CELLS)[None, None], np.moveaxis(offsets, -1, 0)[None]


def _landmark_targets(positions_m: np.ndarray, camera: Camera) -> np.ndarray:
    shape = camera.height_px // STRIDE, camera.width_px // STRIDE
    projected = (camera.project(at_height(positions_m, height_m)) for height_m in (0.0, PERSON_HEIGHT_M))
    return np.stack(
        [heatmap((pixels[valid] + 0.5) / STRIDE, shape, LANDMARK_SIGMA_CELLS) for pixels, valid in projected]
    )


def reframed(
    image: np.ndarray, camera: Camera, size: tuple[int, int], rng: np.random.Generator
) -> tuple[np.ndarray, Camera]:
    """The image at `size`, zoomed and shifted at random, and the camera that would have taken it."""
    width, height = np.round(rng.uniform(*ZOOM) * np.array(size)).astype(int).tolist()
    spare = np.array([width, height]) - size
    left, top = np.round(spare / 2 + rng.uniform(-SHIFT, SHIFT, 2) * size).astype(int).tolist()
    shift = np.array([[1, 0, -left], [0, 1, -top]], np.float32)
    image = cv2.warpAffine(resize(image, (width, height)), shift, size, flags=cv2.INTER_NEAREST)
    return image, camera.stretched(width, height).cropped(left, top, *size)


class Samples(Dataset[Sample]):
    """The sample of each training step. It depends on the seed and the step alone, so a run can resume."""

    def __init__(self, dataset: FloorDataset, preset: Preset, seed: int) -> None:
        self.floor, self.preset, self.seed = dataset.site.floor, preset, seed
        self.grid = Grid.for_site(dataset.site, preset)
        self.size = input_size(dataset.site, self.grid, preset)
        self.crowds = Crowds(dataset, largest=(2 * self.size[0], 2 * self.size[1]))

    def __getitem__(self, step: int) -> Sample:
        rng = np.random.default_rng([self.seed, step])
        crowd = self.crowds.draw(rng)
        views = [
            reframed(*view, self.size, rng) for view in zip(crowd.images, self.crowds.cameras, strict=True)
        ]
        images = np.stack([recoloured(image, rng) for image, _ in views])
        landmarks = np.stack([_landmark_targets(crowd.positions_m, camera) for _, camera in views])

        present = np.ones(len(views), np.float32)
        lost = min(rng.geometric(1 - CAMERA_LOSS_RATE), len(views)) - 1
        present[rng.permutation(len(views))[:lost]] = 0

        x_m, y_m = self.grid.origin_m + rng.uniform(-0.5, 0.5, 2) * self.grid.cell_m
        grid = replace(self.grid, origin_m=(x_m, y_m))
        jittered = [camera.perturbed(rng, JITTER_DEG, JITTER_M) for _, camera in views]
        geometry = Geometry.of(jittered, self.floor, grid, self.preset.heights_m)
        centres, offsets = floor_targets(crowd.positions_m, grid)
        counted = floor_targets(crowd.ignored_m, grid)[0] <= np.maximum(centres, IGNORED_ABOVE)
        targets = map(torch.from_numpy, (centres, offsets, landmarks, counted))
        return Sample(torch.from_numpy(images), torch.from_numpy(present), geometry, *targets)
