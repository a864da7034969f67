"""A site's frames through a box detector, with the boxes fused on the floor."""

import asyncio
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from footfall.detections import BoxDetections, FloorDetections
from footfall.errors import DroppedError
from footfall.results import Tracks
from footfall.site import Site
from footfall_server.analytics.anchors import Anchors
from footfall_server.analytics.masks import unmasked
from footfall_server.detection.fusion.disagreement import Disagreement
from footfall_server.detection.fusion.rig import Rig
from footfall_server.detection.models import BoxDetector
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.single_view import SingleView
from footfall_server.service.site_cameras import SiteCameras


class FusedViews(SiteCameras):
    def __init__(self, engine: Engine, detector: BoxDetector, embedding_model: str, site: Site) -> None:
        super().__init__(site)
        self.detector, self._engine, self._site = detector, engine, site
        self._embeds = bool(embedding_model)
        self._views = {name: SingleView(engine, detector, embedding_model) for name in self.cameras}
        self._masks = {
            name: [mask for mask in site.masks if mask.points_px and site.camera_of(mask).name == name]
            for name in self.cameras
        }

    @cached_property
    def _fusion(self) -> tuple[Rig, Disagreement]:
        """Made on first use, which a stream of ready detections never comes to."""
        return (rig := Rig(self._site)), Disagreement(rig)

    async def detect(self, job: Job) -> FloorDetections:
        frames = job.frames
        outcomes = await asyncio.gather(*(self._boxes(job, frame) for frame in frames))
        found = self.usable(job, frames, outcomes)
        await job.turn.wait()  # The disagreement is followed in order.
        fused, seconds = await self._engine.work(partial(self._fuse, job, found))
        job.timings_s["detect"] += seconds
        return fused

    async def _boxes(self, job: Job, frame: EncodedFrame) -> BoxDetections | DroppedError:
        """In the pixels of the calibration."""
        own = job.for_one_of_its_frames(frame)
        try:
            self.check_aspect(frame)
            found = await self._views[frame.camera].detect(own)
        except DroppedError as error:
            return error
        job.absorb(own)
        boxes, scores = np.asarray(found.boxes), np.asarray(found.scores)
        if own.on_tracked:
            # A large frame's scheduler follows boxes, and these people are tracked only on the floor.
            sure = np.flatnonzero(scores >= 0.5)
            own.on_tracked(Tracks(sure, scores[sure], sure >= 0, np.zeros((len(sure), 2)), boxes[sure]))
        found = replace(found, boxes=boxes * (self._cameras[frame.camera].width_px / frame.size[0]))
        return unmasked(
            found, self._masks[frame.camera], partial(Anchors, self._site, frame_size=None, first_size=None)
        )

    def _fuse(self, job: Job, found: dict[str, BoxDetections]) -> FloorDetections:
        rig, disagreement = self._fusion
        views = [found.get(name) for name in self.cameras]
        fused = rig.fuse(views)
        disagreement.add(job.tracker_time_s, [name in found for name in self.cameras], fused)
        job.disagreements_m, job.suspect_cameras = disagreement.metres, disagreement.suspects
        if suspects := " or ".join(job.suspect_cameras):
            job.warn(
                f"camera {suspects} disagrees with the rest: it has been knocked, or is wrongly calibrated"
            )
        job.views_are_masked = True
        job.on_tracked = partial(self.with_view_boxes, job.view_sizes, fused.boxes)
        return FloorDetections(
            fused.positions_m, fused.scores, fused.embeddings(views) if self._embeds else None
        )
