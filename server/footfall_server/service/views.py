"""From frames to detections: one camera for a box detector, a site's cameras for a floor detector."""

import asyncio
from functools import partial
from typing import Protocol

import numpy as np

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError
from footfall.images import resize
from footfall.site import Site
from footfall.v1 import tracker_pb2 as pb
from footfall_server.detection.models import BoxDetector, Detector, FloorDetector
from footfall_server.service.box_finder import BoxFinder
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.large_view import LargeView


class Views(Protocol):
    @property
    def detector(self) -> Detector: ...

    @property
    def cameras(self) -> tuple[str, ...]: ...

    def check(self, job: Job) -> None:
        """Refuse, before any work is spent on them, frames that this stream cannot use."""

    async def detect(self, job: Job) -> Detections: ...


class SingleView:
    cameras = ()

    def __init__(self, engine: Engine, detector: BoxDetector, embedding_model: str) -> None:
        self.detector = detector
        self._engine = engine
        self._finder = BoxFinder(engine, detector, engine.embedder(embedding_model))
        self._large = LargeView(engine, self._finder)
        self._camera = ""

    def check(self, job: Job) -> None:
        if len(job.frames) > 1:
            raise DroppedError(
                f"model {self.detector.name} tracks boxes in one camera, and the frame set has "
                f"{len(job.frames)} frames; open a stream for each camera, or use a floor model"
            )
        camera = job.frames[0].camera if job.frames else ""
        self._camera = self._camera or camera
        if camera and camera != self._camera:
            raise _unknown_camera(camera, (self._camera[:200],))

    async def detect(self, job: Job) -> Detections:
        if job.inbox:
            return await self._large.detect(job, job.inbox.size)
        frame = job.frames[0]
        with self._engine.right_of_way():
            decoded, job.timings_s["decode"] = await self._engine.work(partial(self._decode, frame))
            job.frame_size = frame.size
            if decoded:
                return await self._finder.in_frame(job, *decoded, frame.size)
        return await self._large.detect(job, frame.size)

    def _decode(self, frame: EncodedFrame) -> tuple[np.ndarray, np.ndarray] | None:
        """The detector's input and the pixels that it was made from, or None for a frame to be tiled."""
        if self.detector.needs_tiles(frame.size):
            return None
        size = self.detector.input_size(frame.size)
        pixels = frame.pixels(frame.size if self._finder.embedder else size)
        return resize(pixels, size), pixels


class SiteViews:
    def __init__(self, engine: Engine, detector: FloorDetector, site: Site) -> None:
        self.detector = detector
        self.cameras = tuple(site.camera_names)
        self._engine = engine
        self._cameras = {camera.name: camera for camera in site.cameras}
        self._slots = {name: self._slot_of(site.select([name])) for name in self.cameras}
        if len(set(self._slots.values())) < len(self._slots):
            raise InputError("two cameras of the site have the same calibration")

    def check(self, job: Job) -> None:
        frames = job.frames
        if job.inbox:
            raise DroppedError(f"model {self.detector.name} takes whole frames from its cameras, not tiles")
        if len(frames) == len(self.cameras) == 1:
            frames[0].camera = frames[0].camera or self.cameras[0]
        for frame in frames:
            if frame.camera not in self._cameras:
                raise _unknown_camera(frame.camera, self.cameras)
        if len({frame.camera for frame in frames}) < len(frames):
            raise DroppedError("the frame set has two frames from one camera")

    async def detect(self, job: Job) -> Detections:
        with self._engine.right_of_way():
            detect = partial(self.detector.detect, await self._views(job))
            found, job.timings_s["detect"] = await self._engine.infer(self.detector, detect)
        job.warn(self.detector.crowding_warning(found))
        return found

    async def _views(self, job: Job) -> list[np.ndarray | None]:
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
        return views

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
