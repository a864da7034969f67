"""A Frame message as RGB pixels. Its size is known, and checked, before any pixel is decoded."""

import io
from functools import cached_property

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from footfall.errors import DroppedError
from footfall.images import decode
from footfall.v1 import tracker_pb2 as pb
from footfall_server.detection.models import Size
from footfall_server.service.limits import MAX_FRAME_PIXELS

RAW = (pb.ENCODING_RAW_RGB, pb.ENCODING_RAW_BGR)
PNG_SIGNATURE = b"\x89PNG"


class EncodedFrame:
    def __init__(self, frame: pb.Frame) -> None:
        self.camera = frame.camera
        self.time_us = frame.time_us if frame.HasField("time_us") else None
        self.data = frame.data  # each read of the field is a copy
        self._encoding = frame.encoding
        self._raw_size = frame.width_px, frame.height_px
        self._is_png = self.data.startswith(PNG_SIGNATURE)

    @cached_property
    def size(self) -> Size:
        raw = self._encoding in RAW
        width, height = self._raw_size if raw else self._header_size()
        if width * height > MAX_FRAME_PIXELS:
            raise DroppedError(
                f"the frame is {width}×{height}, past the limit of {MAX_FRAME_PIXELS:,} pixels", "too_large"
            )
        if raw and not 0 < len(self.data) == width * height * 3:
            raise _undecodable(
                f"it has {len(self.data)} bytes; raw {width}×{height} takes {width * height * 3}"
            )
        return width, height

    def pixels(self, at_least: Size) -> np.ndarray:
        """A JPEG is decoded at a half, a quarter or an eighth where that is still `at_least`."""
        width, height = self.size
        if self._encoding in RAW:
            image = np.frombuffer(self.data, np.uint8).reshape(height, width, 3)
            return image if self._encoding == pb.ENCODING_RAW_RGB else cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        surplus = 1 if self._is_png else min(width / at_least[0], height / at_least[1])
        try:
            decoded = decode(self.data, next((factor for factor in (8, 4, 2) if factor <= surplus), 1))
        except cv2.error:
            decoded = None
        if decoded is None:
            raise _undecodable("its data is damaged or cut short")
        return decoded

    def _header_size(self) -> Size:
        try:
            return (PngImageFile if self._is_png else JpegImageFile)(io.BytesIO(self.data)).size
        except (SyntaxError, OSError, ValueError):
            raise _undecodable(
                f"its {len(self.data)} bytes are neither JPEG nor PNG (raw pixels need an encoding and size)"
            ) from None


def _undecodable(cause: str) -> DroppedError:
    return DroppedError(f"the frame cannot be decoded: {cause}", "undecodable")
