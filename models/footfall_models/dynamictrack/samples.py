"""Training samples: crops of the pictures, zoomed so that people of every height are met."""

from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from torch.utils.data import Dataset

from footfall.images import Size, read_image, resize, size_of
from footfall_models.dynamictrack.data.labels import BODY, TALLEST_PX, Labels, centres, extents
from footfall_models.dynamictrack.data.pictures import Picture
from footfall_models.dynamictrack.presets import Preset
from footfall_models.dynamictrack.selection import LEAST_SIDE_PX
from footfall_models.training.colours import recoloured
from footfall_server.detection.package import InputConvention

HEIGHTS_PX = (20, 220)
GIANT_HEIGHTS_PX = (TALLEST_PX, 2.5 * TALLEST_PX)
GIANT_RATE = 0.06
"""The share of crops that show part of someone too large, who must not be taken for small people."""
ANYWHERE_RATE = 0.2
"""The share that is not aimed at a person, so that all of the background is seen."""
ZOOM_AT_SCALE = (0.75, 1.4)
SERVED_SCALE_RATE = 0.75
"""For one camera's own model: the share of crops at about the scale at which it will see that camera."""
STRETCH = (0.85, 1.18)

Targets = Callable[[list[Labels], Size, np.random.Generator], Any]


def _log_uniform(bounds: tuple[float, float], rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(bounds))))


def _aim(
    picture: Picture, size: Size, served: InputConvention | None, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """A zoom, and the point of the picture that comes to the crop's middle."""
    bodies = picture.labels.boxes[picture.labels.counted[:, BODY], BODY]
    zoom, middle = _log_uniform(ZOOM_AT_SCALE, rng), rng.random(2) * picture.size
    at_scale = picture.at_scale
    if served and not at_scale and rng.random() < SERVED_SCALE_RATE:
        zoom, at_scale = zoom * served.size_for(picture.size)[1] / picture.size[1], True
    if len(bodies):
        body = rng.choice(bodies)
        if not at_scale:
            heights_px = GIANT_HEIGHTS_PX if rng.random() < GIANT_RATE else HEIGHTS_PX
            zoom = _log_uniform(heights_px, rng) / extents(body)[1]
        if rng.random() > ANYWHERE_RATE:
            middle = centres(body) + rng.uniform(-0.5, 0.5, 2) * np.maximum(
                np.divide(size, zoom), extents(body)
            )
    # Stay on the picture or, where it is the smaller, keep it whole.
    half = np.divide(size, 2 * zoom)
    return zoom, middle.clip(*np.sort([half, picture.size - half], axis=0))


def crop(
    picture: Picture, size: Size, served: InputConvention | None, rng: np.random.Generator
) -> tuple[np.ndarray, Labels]:
    zoom, middle = _aim(picture, size, served, rng)
    scale = zoom * np.array([_log_uniform(STRETCH, rng) * rng.choice((-1, 1)), 1])
    shift = np.divide(size, 2) - scale * middle
    image, labels = read_image(picture.path), picture.labels.moved(scale, shift).taught(size)
    if zoom < 0.5:  # Warping alone would alias.
        image = resize(image, (max(1, round(picture.size[0] * zoom)), max(1, round(picture.size[1] * zoom))))
        scale = scale * picture.size / size_of(image)
    # OpenCV counts from the middle of the first pixel, and boxes from its corner.
    warp = np.column_stack([np.diag(scale), shift + (scale - 1) / 2])
    image = cv2.warpAffine(image, warp, size, borderValue=rng.integers(256, size=3).tolist())
    return recoloured(image, rng), labels


class Samples(Dataset[tuple[Any, Any]]):
    """Each step's images and targets. They depend on the seed and the step alone, so a run can resume."""

    def __init__(
        self,
        pictures: Sequence[Picture],
        preset: Preset,
        seed: int,
        targets: Targets,
        served: InputConvention | None = None,
    ) -> None:
        self.served = served
        self.pictures, self.preset, self.seed, self.targets = pictures, preset, seed, targets
        longest_px = max(LEAST_SIDE_PX, *(max(picture.size) for picture in pictures))
        self.side_px = min(preset.crop_px, longest_px // 32 * 32)

    def __getitem__(self, step: int) -> tuple[Any, Any]:
        rng = np.random.default_rng([self.seed, step])
        size = self.side_px, self.side_px
        chosen = rng.integers(len(self.pictures), size=self.preset.crops)
        images, labels = zip(
            *(crop(self.pictures[index], size, self.served, rng) for index in chosen), strict=True
        )
        return np.stack(images), self.targets(list(labels), size, rng)
