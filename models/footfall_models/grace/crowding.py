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
from footfall_models.training.background import background_of, foreground

MERGE_RATE = 0.6
MIN_GAP_M = 0.55
NOBODY, HOST, GUEST, LEFT_BEHIND = range(4)
BODY_CORNERS_M = np.array(list(product((-0.3, 0.3), (-0.3, 0.3), (-0.05, 2.0))))
BACKGROUND_FRAMES = 25
MAX_UNEXPLAINED = 0.3
"""With more of a view changed and nobody there, the light has changed, and cutting out would fail."""


class Crowd(NamedTuple):
    images: list[np.ndarray]
    positions_m: np.ndarray
    ignored_m: np.ndarray


def _owners(camera: Camera, positions_m: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """At each pixel, the role of the nearest person whose box holds it."""
    pixels, valid = camera.project(at_height(positions_m, 0)[:, None] + BODY_CORNERS_M)
    owners = np.zeros((camera.height_px, camera.width_px), np.uint8)
    for person in np.argsort(-np.linalg.norm(positions_m - camera.position_m[:2], axis=1)):
        if len(corners := pixels[person, valid[person]].clip(0, owners.shape[::-1]).astype(int)):
            (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
            owners[top:bottom, left:right] = roles[person]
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
        views = zip(*(self._read(frame).images for frame in dataset.spread(BACKGROUND_FRAMES)), strict=True)
        self.backgrounds = list(map(background_of, views))

    def draw(self, rng: np.random.Generator) -> Crowd:
        hosts = self._read(self.frames[rng.choice(len(self.frames), p=self.chances)])
        if rng.random() < MERGE_RATE:
            guests = self._read(self.frames[rng.integers(len(self.frames))])
            return self.merged(hosts, guests) or hosts
        return hosts

    def merged(self, hosts: Crowd, guests: Crowd) -> Crowd | None:
        """Guests who would stand in a host's place stay behind."""
        welcome = (cdist(guests.positions_m, hosts.positions_m) > MIN_GAP_M).all(axis=1)
        positions_m = np.concatenate([hosts.positions_m, guests.positions_m])
        roles = np.append(np.full(len(hosts.positions_m), HOST), np.where(welcome, GUEST, LEFT_BEHIND))
        images = []
        for camera, background, *pair in zip(
            self.cameras, self.backgrounds, hosts.images, guests.images, strict=True
        ):
            owners = _owners(camera, positions_m, roles)
            host, guest = (foreground(image, background) for image in pair)
            if ((host | guest) & (owners == NOBODY)).mean() > MAX_UNEXPLAINED:
                return None
            foremost_guest = _owners(camera, guests.positions_m, roles[len(hosts.positions_m) :])
            in_front = guest & (foremost_guest == GUEST) & ((owners == GUEST) | ~host)
            images.append(cv2.copyTo(pair[1], in_front.view(np.uint8), pair[0].copy()))
        return Crowd(
            images, positions_m[roles != LEFT_BEHIND], np.vstack([hosts.ignored_m, guests.ignored_m])
        )

    def _read(self, frame: LabelledFrame) -> Crowd:
        views = zip(frame.images(), self.cameras, strict=True)
        images = [resize(image, (one.width_px, one.height_px)) for image, one in views]
        return Crowd(images, frame.positions_m, frame.ignored_m)
