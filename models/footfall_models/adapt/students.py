"""The two models that can be taught, behind one interface."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from footfall.commands.options import FrameRange
from footfall.images import resize, size_of
from footfall.site import Site
from footfall_models.adapt.cleaning import Cleaned
from footfall_models.adapt.pasting import crowded
from footfall_models.adapt.teacher import Lesson
from footfall_models.dynamictrack import train as dynamictrack
from footfall_models.dynamictrack.data.labels import NO_BOX, Frame, Labels
from footfall_models.dynamictrack.data.pictures import Picture, Pictures, stored
from footfall_models.grace import train as grace
from footfall_models.grace.dataset import FloorDataset, LabelledFrame
from footfall_server.detection.models import BoxDetector, FloorDetector
from footfall_server.detection.package import Package
from footfall_server.detection.tiling.whole import detect_frame

PASTED, MOST_PASTED = 2, 800
"""Pictures with people pasted in: for each real one, and in all, since making them takes from the budget."""


class FloorStudent:
    most_steps = 4000

    def __init__(self, site: Site, lessons: Sequence[Lesson], labels: Sequence[Cleaned]) -> None:
        frames = (
            LabelledFrame(lesson.number, lesson.paths, cleaned.people, cleaned.doubtful)
            for lesson, cleaned in zip(lessons, labels, strict=True)
        )
        self._dataset = FloorDataset(site, tuple(frames))

    def step_s(self) -> float:
        return grace.step_s(self._dataset)

    def train(self, out: Path, steps: int, seed: int, teacher: str) -> Package:
        return grace.train(self._dataset, out, steps=steps, seed=seed, teacher=teacher)

    def load(self, package: Package) -> None:
        self._detector = FloorDetector(package, "auto")

    def detect(self, images: Sequence[np.ndarray]) -> np.ndarray:
        found = self._detector.detect(
            [resize(one, self._detector.input_size(size_of(one))) for one in images]
        )
        return np.asarray(found.positions_m)[np.asarray(found.scores) >= 0.5]


class BoxStudent:
    most_steps = 6000

    def __init__(self, name: str, lessons: Sequence[Lesson], labels: Sequence[Cleaned]) -> None:
        frames = (Frame(lesson.paths[0], _labels(one)) for lesson, one in zip(lessons, labels, strict=True))
        pictures = Pictures.prepare(frames, folder := lessons[0].paths[0].parent)
        pasted = [
            Picture(
                stored(image, folder / f"pasted-{index}.jpg"), size_of(image), pasted_labels, at_scale=False
            )
            for index, (image, pasted_labels) in enumerate(
                crowded(pictures.training, min(PASTED * len(pictures.training), MOST_PASTED))
            )
        ]
        pictures = replace(pictures, training=pictures.training + pasted)
        self._pictures = replace(
            pictures, name=name, frames=FrameRange(lessons[0].number, lessons[-1].number)
        )

    def step_s(self) -> float:
        return dynamictrack.step_s(self._pictures)

    def train(self, out: Path, steps: int, seed: int, teacher: str) -> Package:
        return dynamictrack.train(self._pictures, out, steps=steps, seed=seed, teacher=teacher)

    def load(self, package: Package) -> None:
        self._detector = BoxDetector(package, "auto")

    def detect(self, images: Sequence[np.ndarray]) -> np.ndarray:
        found = detect_frame(self._detector, images[0])
        return np.asarray(found.boxes)[np.asarray(found.scores) >= 0.5]


def _labels(cleaned: Cleaned) -> Labels:
    boxes = [(box, NO_BOX) for box in (*cleaned.people, *cleaned.doubtful)]
    return Labels.of(boxes, [(row < len(cleaned.people), False) for row in range(len(boxes))])
