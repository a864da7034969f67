"""Pixels, read and resized one way for serving, training and calibration.

EXIF orientation is ignored everywhere: a calibration describes the pixels as the sensor stored them.
"""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from footfall.errors import InputError

Size = tuple[int, int]
"""Width and height, in pixels."""
Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

PNG_SIGNATURE = b"\x89PNG"

_REDUCTIONS = {1: 0, 2: cv2.IMREAD_REDUCED_GRAYSCALE_2, 4: cv2.IMREAD_REDUCED_GRAYSCALE_4}
_REDUCTIONS[8] = cv2.IMREAD_REDUCED_GRAYSCALE_8


def size_of(image: np.ndarray) -> Size:
    return image.shape[1], image.shape[0]


def same_aspect(one: Size, other: Size) -> bool:
    """Whether one size is the other, scaled and rounded to whole pixels."""
    return min(*one, *other) > 0 and abs(one[0] * other[1] - one[1] * other[0]) <= max(*one, *other)


def stated_size(data: bytes) -> Size | None:
    """What a JPEG's or PNG's header claims, or None if the data is neither."""
    try:
        return (PngImageFile if data.startswith(PNG_SIGNATURE) else JpegImageFile)(io.BytesIO(data)).size
    except (SyntaxError, OSError, ValueError):
        return None


def decode(data: bytes, reduction: int = 1) -> np.ndarray | None:
    """RGB pixels, at 1/`reduction` of each side (1, 2, 4 or 8), or None if the data is no image."""
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION | _REDUCTIONS[reduction]
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:  # no data, or more than 2³⁰ pixels
        return None


def encode_jpeg(image: np.ndarray, quality: int = 90) -> bytes:
    """Of RGB pixels."""
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def read_image(path: Path) -> np.ndarray:
    image = decode(path.read_bytes())
    if image is None:
        raise InputError(f"{path} is not an image that can be decoded")
    return image


def resize(image: np.ndarray, size: Size) -> np.ndarray:
    """Stretch to (width, height). Halving first avoids aliasing at a fraction of INTER_AREA's cost."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    if (image.shape[1], image.shape[0]) == size:
        return image
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
