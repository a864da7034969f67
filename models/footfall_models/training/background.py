"""What a fixed camera sees when nobody is there, and what differs from that."""

from collections.abc import Sequence

import cv2
import numpy as np

FOREGROUND_LEVELS = 20


def background_of(images: Sequence[np.ndarray]) -> np.ndarray:
    return np.median(images, axis=0).astype(np.uint8)


def foreground(image: np.ndarray, background: np.ndarray) -> np.ndarray:
    change = cv2.blur(cv2.transform(cv2.absdiff(image, background), np.full((1, 3), 1 / 3)), (3, 3))
    mask = (change > FOREGROUND_LEVELS).astype(np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) > 0
