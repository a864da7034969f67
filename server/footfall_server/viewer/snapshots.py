"""A stream's latest result in binary: a length, a JSON header, then the arrays that it points to."""

import json
import struct

import numpy as np

from footfall.errors import DroppedError
from footfall.files.video.layout import fit
from footfall.images import encode_jpeg, resize
from footfall.v1 import tracker_pb2 as pb
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.stream import Latest

LONGEST_SIDE_PX, LONGEST_ALONE_PX = 640, 2048
JPEG_QUALITY = 78
PASSED_ON_BYTES = 300_000


def picture_of(frame: EncodedFrame, alone: bool) -> bytes | None:
    # A browser would obey an EXIF orientation, which the tracks do not.
    if frame.is_jpeg and len(frame.data) <= PASSED_ON_BYTES and b"Exif\0" not in frame.data:
        return frame.data
    try:
        longest = min(max(frame.size), LONGEST_ALONE_PX if alone else LONGEST_SIDE_PX)
        size = fit(frame.size, (longest, longest))
        return encode_jpeg(resize(frame.pixels(size), size), JPEG_QUALITY)
    except DroppedError:
        return None


def snapshot(status: pb.StreamStatus, latest: Latest, pictures: dict[str, bytes]) -> bytes:
    body = bytearray()

    def added(data: bytes) -> tuple[int, int]:
        start = len(body)
        body.extend(data + bytes(-len(data) % 8))
        return start, len(data)

    def floats(array: np.ndarray | None) -> tuple[int, int]:
        return added(np.asarray(array, "<f4").tobytes())

    result, tracks = latest.result, latest.tracks
    header = {
        "epoch": status.epoch,
        "tracked": status.frame_sets_tracked,
        "dropped": status.frame_sets_dropped,
        "time": result.time_us / 1e6,
        "latencyMs": result.timings.total_us / 1e3,
        "onFloor": tracks.boxes is None,
        "frameSize": latest.frame_size,
        "ids": added(tracks.ids.astype("<f8").tobytes()),
        "observed": floats(tracks.observed),
        "places": floats(tracks.positions_m if tracks.boxes is None else tracks.boxes),
        "views": [
            [name, latest.view_sizes[name], floats(boxes)] for name, boxes in tracks.view_boxes.items()
        ],
        "pictures": [[name, added(jpeg)] for name, jpeg in pictures.items()],
        "zones": [
            [zone.name, len(zone.ids), zone.entries, zone.exits, zone.total_dwell_s] for zone in result.zones
        ],
        "lines": [[line.name, line.forward, line.backward] for line in result.lines],
        "missing": list(result.missing_cameras),
        "suspects": list(result.suspect_cameras),
        "warnings": list(result.warnings),
    }
    text = json.dumps(header).encode()
    text += b" " * (-(len(text) + 4) % 8)
    return struct.pack("<I", len(text)) + text + body
