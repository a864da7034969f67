"""A site's frames through a floor model."""

import asyncio
from functools import partial

import numpy as np

from footfall.detections import FloorDetections
from footfall.errors import DroppedError, InputError
from footfall.images import resize
from footfall.site import Site
from footfall_server.detection.models import FloorDetector
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.site_cameras import SiteCameras


class FloorViews(SiteCameras):
    def __init__(self, engine: Engine, detector: FloorDetector, site: Site) -> None:
        super().__init__(site)
        self.detector, self._engine = detector, engine
        self._slots = {name: self._slot_of(site.select([name])) for name in self.cameras}
        if len(set(self._slots.values())) < len(self._slots):
            raise InputError("two cameras of the site have the same calibration")

    async def detect(self, job: Job) -> FloorDetections:
        frames = job.frames
        with self._engine.right_of_way():
            decoded = await asyncio.gather(
                *(self._engine.work(partial(self._decode, frame)) for frame in frames)
            )
            job.timings_s["decode"] = max(seconds for _, seconds in decoded)
            usable = self.usable(job, frames, [view for view, _ in decoded])
            views: list[np.ndarray | None] = [None] * len(self.detector.site.cameras)
            for camera, view in usable.items():
                views[self._slots[camera]] = view
            detect = partial(self.detector.detect, views)
            found, job.timings_s["detect"] = await self._engine.infer(self.detector, job.owner, detect)
        job.warn(self.detector.crowding_warning(found))
        job.on_tracked = partial(self.with_view_boxes, job.view_sizes, None)
        return found

    def _decode(self, frame: EncodedFrame) -> np.ndarray | DroppedError:
        try:
            self.check_aspect(frame)
            size = self.detector.input_size(frame.size)
            return resize(frame.pixels(size), size)
        except DroppedError as error:
            return error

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
