"""New crowds from old: the people of one frame set, cut out and put among those of another.

The cameras are fixed, so everyone stays where all views agree that they are, and people hide one another
in ways that the recording never showed.
"""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from footfall.images import resize
from footfall.site import Camera
from footfall_models.grace.dataset import FloorDataset, LabelledFrame
from footfall_models.grace.geometry import at_height

MERGE_RATE = 0.6
PARTNERS_TRIED = 20
MOST_PEOPLE = 1.5  # Times the recording's largest crowd.
MIN_GAP_M = 0.55
BODY_CORNERS_M = np.array(list(product((-0.3, 0.3), (-0.3, 0.3), (-0.05, 2.0))))
BACKGROUND_FRAMES = 25
FOREGROUND_LEVELS = 20
MAX_UNEXPLAINED = 0.3
"""With more of a view changed and nobody there, the light has changed, and cutting out would fail."""


class Crowd(NamedTuple):
    images: list[np.ndarray]
    positions_m: np.ndarray


def _foreground(image: np.ndarray, background: np.ndarray) -> np.ndarray:
    change = cv2.blur(cv2.transform(cv2.absdiff(image, background), np.full((1, 3), 1 / 3)), (3, 3))
    mask = (change > FOREGROUND_LEVELS).astype(np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) > 0


def _owners(camera: Camera, hosts_m: np.ndarray, guests_m: np.ndarray) -> np.ndarray:
    """Whose box is nearest at each pixel: 0 for nobody's, 1 for a host's, 2 for a guest's."""
    positions_m = np.concatenate([hosts_m, guests_m])
    pixels, valid = camera.project(at_height(positions_m, 0)[:, None] + BODY_CORNERS_M)
    owners = np.zeros((camera.height_px, camera.width_px), np.uint8)
    for person in np.argsort(-np.linalg.norm(positions_m - camera.position_m[:2], axis=1)):
        if len(corners := pixels[person, valid[person]].clip(0, owners.shape[::-1]).astype(int)):
            (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
            owners[top:bottom, left:right] = 1 if person < len(hosts_m) else 2
    return owners


class Crowds:
    """Draws frame sets, busy ones more often, and merges some with a second."""

    def __init__(self, dataset: FloorDataset, largest: tuple[int, int]) -> None:
        self.frames = dataset.frames
        self.cameras = [
            camera.stretched(min(camera.width_px, largest[0]), min(camera.height_px, largest[1]))
            for camera in dataset.site.cameras
        ]
        counts = np.array([len(frame.positions_m) for frame in self.frames])
        self.chances = (counts + 1) / (counts + 1).sum()
        self.most_people = MOST_PEOPLE * counts.max()
        views = zip(*(self._read(frame).images for frame in dataset.spread(BACKGROUND_FRAMES)), strict=True)
        self.backgrounds = [np.median(images, axis=0).astype(np.uint8) for images in views]

    def draw(self, rng: np.random.Generator) -> Crowd:
        hosts = self._read(self.frames[rng.choice(len(self.frames), p=self.chances)])
        if rng.random() < MERGE_RATE:
            for index in rng.integers(len(self.frames), size=PARTNERS_TRIED):
                gaps_m = cdist(hosts.positions_m, self.frames[index].positions_m)
                if sum(gaps_m.shape) <= self.most_people and (gaps_m > MIN_GAP_M).all():
                    return self.merged(hosts, self._read(self.frames[index])) or hosts
        return hosts

    def merged(self, hosts: Crowd, guests: Crowd) -> Crowd | None:
        images = []
        for camera, background, *pair in zip(
            self.cameras, self.backgrounds, hosts.images, guests.images, strict=True
        ):
            owners = _owners(camera, hosts.positions_m, guests.positions_m)
            host, guest = (_foreground(image, background) for image in pair)
            if ((host | guest) & (owners == 0)).mean() > MAX_UNEXPLAINED:
                return None
            in_front = guest & ((owners == 2) | ((owners == 1) & ~host))
            images.append(cv2.copyTo(pair[1], in_front.view(np.uint8), pair[0].copy()))
        return Crowd(images, np.concatenate([hosts.positions_m, guests.positions_m]))

    def _read(self, frame: LabelledFrame) -> Crowd:
        views = zip(frame.images(), self.cameras, strict=True)
        return Crowd(
            [resize(image, (one.width_px, one.height_px)) for image, one in views], frame.positions_m
        )
