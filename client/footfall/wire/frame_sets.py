"""What a caller passes to `track`, as a FrameSet message."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from footfall.detections import BoxDetections, Detections, FloorDetections
from footfall.errors import InputError
from footfall.tiles import LargeFrame, TiledFrame
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_boxes, pack_drop, pack_floor
from footfall.wire.transport import MAX_FRAME_SET_BYTES

Image = np.ndarray | bytes
"""Pixels as uint8 (height, width, 3), or the bytes of a JPEG or PNG file."""
Payload = Image | Mapping[str, Image] | Detections | LargeFrame | TiledFrame
CaptureTime = float | Mapping[str, float]
Channels = Literal["bgr", "rgb"]
Encoding = Literal["raw", "jpeg", "png"]

JPEG_QUALITY = 92
JPEG_MAX_SIDE_PX = 65_500
MAX_TIME_S = 1e12


@dataclass(frozen=True)
class FrameSetEncoder:
    channels: Channels
    encoding: Encoding

    def encode(
        self, sequence: int, payload: Image | Mapping[str, Image] | Detections, time_s: CaptureTime
    ) -> pb.TrackRequest:
        request = pb.TrackRequest()
        frame_set = request.frame_set
        frame_set.sequence = sequence
        if not isinstance(time_s, Mapping):
            frame_set.time_us = microseconds(time_s)
        if isinstance(payload, BoxDetections):
            pack_boxes(payload, frame_set.boxes)
        elif isinstance(payload, FloorDetections):
            pack_floor(payload, frame_set.floor)
        else:
            size = 0
            for camera, image in (payload if isinstance(payload, Mapping) else {"": payload}).items():
                frame = frame_set.frames.add(camera=camera)
                size += self.fill(frame, image)
                if isinstance(time_s, Mapping):
                    if camera not in time_s:
                        raise InputError(f"time_s has no time for camera {camera!r}")
                    frame.time_us = microseconds(time_s[camera])
            if size > MAX_FRAME_SET_BYTES:
                frame_set.ClearField("frames")
                frame_set.withheld.CopyFrom(pack_drop("too_large", too_large_message(size)))
        return request

    def fill(self, frame: pb.Frame, image: Image) -> int:
        if isinstance(image, bytes | bytearray | memoryview):
            data = bytes(image)
        elif not (isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,)):
            got = f"{image.dtype} {image.shape}" if isinstance(image, np.ndarray) else type(image).__name__
            raise InputError(f"a frame is a uint8 array (height, width, 3) or JPEG or PNG bytes, not {got}")
        elif not image.size or max(image.shape) > JPEG_MAX_SIDE_PX:
            raise InputError(f"a frame's sides must be 1 to {JPEG_MAX_SIDE_PX} pixels, not {image.shape[:2]}")
        elif self.encoding == "raw":
            frame.encoding = pb.ENCODING_RAW_BGR if self.channels == "bgr" else pb.ENCODING_RAW_RGB
            frame.height_px, frame.width_px = image.shape[:2]
            data = image.tobytes()
        else:
            bgr = image if self.channels == "bgr" else cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
            quality = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY] if self.encoding == "jpeg" else []
            data = cv2.imencode(f".{self.encoding}", bgr, quality)[1].tobytes()
        frame.data = data
        return len(data)


def too_large_message(size_bytes: int) -> str:
    return (
        f"the frame set holds {size_bytes / 2**20:.0f} MiB, "
        f"past the limit of {MAX_FRAME_SET_BYTES >> 20} MiB; send JPEG, or smaller frames"
    )


def microseconds(time_s: float) -> int:
    if not math.isfinite(time_s) or abs(time_s) > MAX_TIME_S:
        raise InputError(f"time_s must be a capture time in seconds, not {time_s}")
    return round(float(time_s) * 1e6)
