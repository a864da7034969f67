"""A stream's box detector, with its embedding model if it has one."""

from dataclasses import replace
from functools import partial

import numpy as np

from footfall.detections import BoxDetections
from footfall.images import Size
from footfall_server.detection.models import BoxDetector, Embedder
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.turns import Request


class BoxFinder:
    def __init__(self, engine: Engine, detector: BoxDetector, embedder: Embedder | None) -> None:
        self.detector, self.embedder = detector, embedder
        self._engine = engine

    async def in_frame(self, job: Job, image: np.ndarray, pixels: np.ndarray, size: Size) -> BoxDetections:
        """`image` is the detector's input, and `pixels` the frame of `size` that it was made from."""
        request = Request(self.detector.detect_frames, (image, size), kind=image.shape)
        found, job.timings_s["detect"] = await self._engine.request(self.detector, job.owner, request)
        job.warn(self.detector.crowding_warning(found))
        found, seconds = await self._describe(job, found, pixels, np.array([0, 0, *size]))
        job.timings_s["detect"] += seconds
        return found

    async def in_windows(
        self, job: Job, images: list[np.ndarray], regions: np.ndarray
    ) -> list[BoxDetections]:
        each, _ = await self._engine.infer(
            self.detector, job.owner, partial(self.detector.detect_tiles, images, regions)
        )
        for found in each:
            job.warn(self.detector.crowding_warning(found))
        return [(await self._describe(job, *window))[0] for window in zip(each, images, regions, strict=True)]

    async def _describe(
        self, job: Job, found: BoxDetections, pixels: np.ndarray, region: np.ndarray
    ) -> tuple[BoxDetections, float]:
        if not self.embedder:
            return found, 0.0
        scale = np.tile(pixels.shape[1::-1] / (region[2:] - region[:2]), 2)
        boxes = (found.boxes - np.tile(region[:2], 2)) * scale
        embeddings, seconds = await self._engine.infer(
            self.embedder, job.owner, partial(self.embedder.embed, pixels, boxes)
        )
        return replace(found, embeddings=embeddings), seconds
