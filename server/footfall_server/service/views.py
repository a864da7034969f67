"""From frames to detections: one camera for a box detector, a site's cameras for a floor detector."""

import asyncio
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial

import numpy as np

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError
from footfall.images import resize
from footfall.site import Site
from footfall.v1 import tracker_pb2 as pb
from footfall_server.detection.models import BoxDetector, Detector, FloorDetector
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job

CROWDED_SHARE = 0.8


class Views(ABC):
    detector: Detector
    cameras: tuple[str, ...] = ()

    @abstractmethod
    def check(self, frames: list[EncodedFrame]) -> None:
        """Refuse, before any work is spent on them, frames that this stream cannot use."""

    @abstractmethod
    async def _detect(self, job: Job) -> Detections: ...

    async def detect(self, job: Job) -> Detections:
        found = await self._detect(job)
        if np.count_nonzero(np.asarray(found.scores) >= 0.5) >= CROWDED_SHARE * self.detector.capacity:
            job.warnings.append(
                f"model {self.detector.name} reports at most {self.detector.capacity} people "
                "and is near that limit: some may be missing"
            )
        return found


class SingleView(Views):
    detector: BoxDetector

    def __init__(self, engine: Engine, detector: BoxDetector, embedding_model: str) -> None:
        self.detector = detector
        self._engine = engine
        self._embedder = engine.embedder(embedding_model)
        self._camera: str | None = None

    def check(self, frames: list[EncodedFrame]) -> None:
        if len(frames) > 1:
            raise DroppedError(
                f"model {self.detector.name} tracks boxes in one camera, and the frame set has {len(frames)} "
                "frames; open a stream for each camera, or use a floor model"
            )
        camera = frames[0].camera
        self._camera = self._camera or camera
        if camera and camera != self._camera:
            raise _unknown_camera(camera, (self._camera[:200],))

    async def _detect(self, job: Job) -> Detections:
        def decode() -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
            size = self.detector.input_size(frame.size)
            pixels = frame.pixels(frame.size if self._embedder else size)
            return pixels, resize(pixels, size), frame.size

        frame, engine = job.frames[0], self._engine
        (pixels, image, job.frame_size), job.timings_s["decode"] = await engine.work(decode)
        detect = partial(self.detector.detect, image, job.frame_size)
        found, job.timings_s["detect"] = await engine.infer(self.detector, detect)
        if self._embedder:
            embed = partial(self._embedder.embed, pixels, np.asarray(found.boxes))
            embeddings, seconds = await engine.infer(self._embedder, embed)
            job.timings_s["detect"] += seconds
            found = replace(found, embeddings=embeddings)
        return found


class SiteViews(Views):
    detector: FloorDetector

    def __init__(self, engine: Engine, detector: FloorDetector, site: Site) -> None:
        self.detector = detector
        self.cameras = tuple(site.camera_names)
        self._engine = engine
        self._cameras = {camera.name: camera for camera in site.cameras}
        self._slots = {name: self._slot_of(site.select([name])) for name in self.cameras}
        if len(set(self._slots.values())) < len(self._slots):
            raise InputError("two cameras of the site have the same calibration")

    def check(self, frames: list[EncodedFrame]) -> None:
        if len(frames) == len(self.cameras) == 1:
            frames[0].camera = frames[0].camera or self.cameras[0]
        for frame in frames:
            if frame.camera not in self._cameras:
                raise _unknown_camera(frame.camera, self.cameras)
        if len({frame.camera for frame in frames}) < len(frames):
            raise DroppedError("the frame set has two frames from one camera")

    async def _detect(self, job: Job) -> Detections:
        decoded = await asyncio.gather(
            *(self._engine.work(partial(self._decode, frame)) for frame in job.frames)
        )
        views: list[np.ndarray | None] = [None] * len(self.detector.site.cameras)
        faults = []
        for frame, ((view, fault), seconds) in zip(job.frames, decoded, strict=True):
            views[self._slots[frame.camera]] = view
            job.timings_s["decode"] = max(job.timings_s["decode"], seconds)
            faults += [fault] if fault else []
        job.missing_cameras = [name for name, slot in self._slots.items() if views[slot] is None]
        if len(job.missing_cameras) == len(self.cameras):
            raise faults[0]
        job.warnings += map(str, faults)
        found, job.timings_s["detect"] = await self._engine.infer(
            self.detector, partial(self.detector.detect, views)
        )
        return found

    def _decode(self, frame: EncodedFrame) -> tuple[np.ndarray | None, DroppedError | None]:
        """The view, if it is usable, and what is wrong with it. A bad frame costs only its own camera."""
        camera = self._cameras[frame.camera]
        try:
            sizes = (
                f"{frame.size[0]}×{frame.size[1]}, and was calibrated at {camera.width_px}×{camera.height_px}"
            )
            if not camera.has_aspect(*frame.size):
                raise DroppedError(f"the frame is {sizes}, which is another aspect ratio")
            size = self.detector.input_size(frame.size)
            view = resize(frame.pixels(size), size)
        except DroppedError as error:
            return None, DroppedError(f"camera {camera.name}: {error}", error.reason)
        if frame.size == (camera.width_px, camera.height_px):
            return view, None
        return view, DroppedError(f"camera {camera.name} sends {sizes}: right if resized, wrong if cropped")

    def _slot_of(self, one_camera: Site) -> int:
        """Where the model takes this camera. Geometry decides, since names are the user's to change."""
        trained = self.detector.site
        differences = {
            name: one_camera.geometry_difference(trained.select([name])) for name in trained.camera_names
        }
        for slot, difference in enumerate(differences.values()):
            if difference is None:
                return slot
        name = one_camera.cameras[0].name
        cause = differences.get(name) or (
            f"camera {name} is none of its cameras ({', '.join(differences)}); leave it out with --cameras"
        )
        raise InputError(f"model {self.detector.name} was trained for another site: {cause}")


def open_views(engine: Engine, opening: pb.Open) -> Views | None:
    """None on a server without a detector, whose streams bring ready detections."""
    detector = engine.detector(opening.model)
    if isinstance(detector, FloorDetector):
        if opening.embedding_model:
            raise InputError(
                f"an embedding model describes boxes, and model {detector.name} finds floor positions"
            )
        return SiteViews(
            engine, detector, Site.from_toml(opening.site_toml) if opening.site_toml else detector.site
        )
    if opening.site_toml:
        raise InputError(
            "a site needs a floor model, which `footfall train grace` makes"
            + (f"; model {detector.name} finds boxes in one camera" if detector else "")
        )
    return (
        SingleView(engine, detector, opening.embedding_model) if isinstance(detector, BoxDetector) else None
    )


def _unknown_camera(name: str, known: tuple[str, ...]) -> DroppedError:
    return DroppedError(
        f"unknown camera {name[:200]!r}; this stream has {', '.join(known)}", "unknown_camera"
    )
