"""A box detector run over the chosen frames. Each frame set is stored as it is done."""

import io
import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from footfall.detections import BoxDetections
from footfall.errors import InputError
from footfall.files.whole import write_whole
from footfall.images import decode, encode_jpeg, size_of
from footfall.site import Camera, Site
from footfall.sources.capture import Capture
from footfall.wire.frame_sets import Image
from footfall_models.adapt.cleaning import Seen
from footfall_server.detection.fusion.rig import Rig
from footfall_server.detection.models import BoxDetector
from footfall_server.detection.tiling.whole import detect_frame

log = logging.getLogger("footfall")

JPEG_QUALITY = 95


@dataclass(frozen=True)
class Lesson:
    """One frame set's images, and what the teacher saw in them."""

    number: int
    paths: tuple[Path, ...]
    seen: Seen


class Teacher:
    def __init__(self, detector: BoxDetector, site: Site | None, folder: Path) -> None:
        self._detector, self._folder = detector, folder
        self._rig = Rig(site) if site else None
        self._cameras = site.camera_names if site else ("",)

    def seconds_for(self, images: Mapping[str, Image]) -> float:
        """To detect a frame set like this one."""
        pixels = next((one for one in map(_pixels, images.values()) if one is not None), None)
        if pixels is None:
            raise InputError("the footage's first frame cannot be decoded")
        self._detector.warm_up()
        started = time.perf_counter()
        detect_frame(self._detector, pixels)
        return (time.perf_counter() - started) * len(self._cameras)

    def has_seen(self, number: int) -> bool:
        return self._record(number).exists()

    def look(self, capture: Capture[dict[str, Image]]) -> None:
        images = [image for one in capture.content.values() if (image := _pixels(one)) is not None]
        if len(images) < len(self._cameras):
            log.warning("frame %d is missing or damaged in some camera, and is left out", capture.frame)
            return
        found = [detect_frame(self._detector, image) for image in images]
        if self._rig:
            views = zip(self._rig.site.cameras, images, found, strict=True)
            fused = self._rig.fuse([_as_calibrated(camera, image, one) for camera, image, one in views])
            places, scores = fused.positions_m, fused.scores
        else:
            places, scores = np.asarray(found[0].boxes), np.asarray(found[0].scores)
        for path, image in zip(self._paths(capture.frame), images, strict=True):
            path.write_bytes(encode_jpeg(image, JPEG_QUALITY))
        record = io.BytesIO()
        np.savez(record, time_s=capture.time_s, places=places, scores=scores)
        write_whole(self._record(capture.frame), record.getvalue())

    def lessons(self, numbers: Iterable[int]) -> list[Lesson]:
        def read(number: int) -> Lesson:
            with np.load(self._record(number)) as record:
                seen = Seen(float(record["time_s"]), record["places"], record["scores"])
            return Lesson(number, self._paths(number), seen)

        return list(map(read, filter(self.has_seen, numbers)))

    def _record(self, number: int) -> Path:
        return self._folder / f"{number}.npz"

    def _paths(self, number: int) -> tuple[Path, ...]:
        return tuple(self._folder / f"{number}-{camera}.jpg" for camera in range(len(self._cameras)))


def _pixels(image: Image) -> np.ndarray | None:
    return decode(image) if isinstance(image, bytes) else image


def _as_calibrated(camera: Camera, image: np.ndarray, found: BoxDetections) -> BoxDetections:
    scale = camera.width_px / camera.resized(*size_of(image)).width_px
    return BoxDetections(np.asarray(found.boxes) * scale, found.scores)
