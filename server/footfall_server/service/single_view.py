"""One camera's frames, of any size, to boxes."""

from functools import partial

import numpy as np

from footfall.detections import BoxDetections
from footfall.errors import DroppedError
from footfall.images import resize
from footfall_server.detection.models import BoxDetector
from footfall_server.service.box_finder import BoxFinder
from footfall_server.service.decoding import EncodedFrame, unknown_camera
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.large_view import LargeView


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
                f"{len(job.frames)} frames; open a stream for each camera, or give a calibrated site"
            )
        camera = job.frames[0].camera if job.frames else ""
        self._camera = self._camera or camera
        if camera and camera != self._camera:
            raise unknown_camera(camera, (self._camera[:200],))

    async def detect(self, job: Job) -> BoxDetections:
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
