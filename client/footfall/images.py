"""Pixels, read and resized one way for serving, training and calibration.

EXIF orientation is ignored everywhere: a calibration describes the pixels as the sensor stored them.
"""

from pathlib import Path

import cv2
import numpy as np

from footfall.errors import InputError

_REDUCTIONS = {1: 0, 2: cv2.IMREAD_REDUCED_GRAYSCALE_2, 4: cv2.IMREAD_REDUCED_GRAYSCALE_4}
_REDUCTIONS[8] = cv2.IMREAD_REDUCED_GRAYSCALE_8


def decode(data: bytes, reduction: int = 1) -> np.ndarray | None:
    """RGB pixels, at 1/`reduction` of each side (1, 2, 4 or 8), or None if the data is no image."""
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION | _REDUCTIONS[reduction]
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags) if data else None


def read_image(path: Path) -> np.ndarray:
    image = decode(path.read_bytes())
    if image is None:
        raise InputError(f"{path} is not an image that can be decoded")
    return image


def resize(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Stretch to (width, height). Halving first avoids aliasing at a fraction of INTER_AREA's cost."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    if (image.shape[1], image.shape[0]) == size:
        return image
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
