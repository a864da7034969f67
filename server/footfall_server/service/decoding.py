"""A Frame message as RGB pixels. Its size is known, and checked, before any pixel is decoded."""

from functools import cached_property

import cv2
import numpy as np

from footfall.errors import DroppedError
from footfall.images import PNG_SIGNATURE, Size, decode, stated_size
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.transport import MAX_FRAME_PIXELS

RAW = (pb.ENCODING_RAW_RGB, pb.ENCODING_RAW_BGR)


class EncodedFrame:
    def __init__(self, frame: pb.Frame, max_pixels: int = MAX_FRAME_PIXELS) -> None:
        self._max_pixels = max_pixels
        self.camera = frame.camera
        self.time_us = frame.time_us if frame.HasField("time_us") else None
        self.data = frame.data  # each read of the field is a copy
        self._encoding = frame.encoding
        self._raw_size = frame.width_px, frame.height_px

    @property
    def is_jpeg(self) -> bool:
        return self._encoding not in RAW and self.data.startswith(b"\xff\xd8")

    @cached_property
    def size(self) -> Size:
        raw = self._encoding in RAW
        if not (size := self._raw_size if raw else stated_size(self.data)):
            raise _undecodable(
                f"its {len(self.data)} bytes are neither JPEG nor PNG (raw pixels need an encoding and size)"
            )
        width, height = size
        if width * height > self._max_pixels:
            raise DroppedError(
                f"the frame is {width}×{height}, past the limit of {self._max_pixels:,} pixels; "
                "send it in smaller tiles",
                "too_large",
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
        surplus = 1 if self.data.startswith(PNG_SIGNATURE) else min(width / at_least[0], height / at_least[1])
        decoded = decode(self.data, next((factor for factor in (8, 4, 2) if factor <= surplus), 1))
        if decoded is None:
            raise _undecodable("its data is damaged or cut short")
        return decoded


def unknown_camera(name: str, known: tuple[str, ...]) -> DroppedError:
    return DroppedError(
        f"unknown camera {name[:200]!r}; this stream has {', '.join(known)}", "unknown_camera"
    )


def _undecodable(cause: str) -> DroppedError:
    return DroppedError(f"the frame cannot be decoded: {cause}", "undecodable")
