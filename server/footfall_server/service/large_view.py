"""Detection in a stream's large frames: plan the windows, look through them, merge what they show."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from footfall.detections import BoxDetections
from footfall.errors import DroppedError
from footfall.images import Size
from footfall.results import Tracks
from footfall.tiles import ArrayFrame, overview_of
from footfall.v1 import tracker_pb2 as pb
from footfall_server.detection.tiling.merging import Sighting, merge
from footfall_server.detection.tiling.pyramid import Pyramid
from footfall_server.detection.tiling.scheduler import Scheduler
from footfall_server.scoring.overlaps import overlapping
from footfall_server.service import panes
from footfall_server.service.box_finder import BoxFinder
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.panes import Pane, Panes

Batch = dict[int, Callable[[], Pane]]


class LargeView:
    def __init__(self, engine: Engine, finder: BoxFinder) -> None:
        self._engine = engine
        self._finder = finder
        self._scheduler: Scheduler | None = None

    async def detect(self, job: Job, size: Size) -> BoxDetections:
        # The plan follows from the tracks of the frame before, so timing cannot change it.
        await job.turn.wait()
        job.frame_size = size
        (scheduler, plan, whole), job.timings_s["decode"] = await self._engine.work(
            partial(self._plan, job, size)
        )
        pyramid, started = scheduler.pyramid, time.perf_counter()
        if whole:
            supply = panes.from_whole_frame(pyramid, plan, whole)
        else:
            assert job.inbox
            supply = (panes.from_wanted_tiles if job.inbox.asks else panes.from_any_tiles)(
                pyramid, plan, job.inbox
            )
            regions, sizes = pyramid.regions[plan].ravel(), pyramid.image_sizes[plan].ravel()
            job.want(pb.TilesWanted(regions_px=regions.tolist(), sizes_px=sizes.tolist()))
        sightings = await self._look_through(job, pyramid, supply)
        if len(plan) and not sightings:
            raise DroppedError(job.warnings[-1] if job.warnings else "none of the frame's tiles came")
        found, _ = await self._engine.work(partial(merge, pyramid, sightings))
        job.timings_s["detect"] = time.perf_counter() - started
        job.windows = len(sightings)
        if job.missing_regions:
            job.unwatched = partial(_within, np.array(list(job.missing_regions)))
        looked_at = np.array([window for window, seen in sightings.items() if not len(seen.holes)], int)

        def learn(tracks: Tracks) -> None:
            scheduler.learn(job.tracker_time_s, looked_at, found, tracks)

        job.on_tracked = learn
        return found

    def _plan(self, job: Job, size: Size) -> tuple[Scheduler, np.ndarray, ArrayFrame | None]:
        whole = overview = None
        if not job.inbox:
            whole = ArrayFrame(job.frames[0].pixels(size))
            overview = overview_of(whole)
        elif job.inbox.overview:
            try:
                overview = job.inbox.overview.pixels(job.inbox.overview.size)
            except DroppedError as error:
                job.warn(f"the overview was left out: {error}")
        if not self._scheduler or self._scheduler.pyramid.frame_size != size:
            detector = self._finder.detector
            self._scheduler = Scheduler(Pyramid(size, detector.tile_size, detector.shortest_person_px))
        return self._scheduler, self._scheduler.plan(job.tracker_time_s, overview), whole

    async def _look_through(self, job: Job, pyramid: Pyramid, supply: Panes) -> dict[int, Sighting]:
        sightings: dict[int, Sighting] = {}
        taking = asyncio.Lock()

        async def look() -> None:
            while True:
                batch: Batch = {}
                async with taking:
                    while len(batch) < self._finder.detector.tile_batch and (
                        pane := await anext(supply, None)
                    ):
                        batch[pane[0]] = pane[1]
                if not batch:
                    return
                sightings.update(await self._look_at(job, pyramid, batch))

        # One more than the detector runs, so that the next batch is being drawn meanwhile.
        lookers = [asyncio.create_task(look()) for _ in range(self._finder.detector.runs_in_flight + 1)]
        try:
            await asyncio.gather(*lookers)
        finally:
            for looker in lookers:
                looker.cancel()
        return sightings

    async def _look_at(self, job: Job, pyramid: Pyramid, batch: Batch) -> dict[int, Sighting]:
        drawn, _ = await self._engine.work(lambda: {window: draw() for window, draw in batch.items()})
        for pane in drawn.values():
            job.missing_regions.update(map(tuple, pane.holes.tolist()))
            for fault in pane.faults:
                job.warn(fault)
        images = {window: pane.image for window, pane in drawn.items() if pane.image is not None}
        if not images:
            return {}
        async with self._engine.giving_way(self._finder.detector):
            found = await self._finder.in_windows(job, list(images.values()), pyramid.regions[list(images)])
        return {
            window: Sighting(seen, drawn[window].holes) for window, seen in zip(images, found, strict=True)
        }


def _within(regions: np.ndarray, points: np.ndarray) -> np.ndarray:
    rows, _ = overlapping(np.zeros(len(points)), np.tile(points, 2), np.zeros(len(regions)), regions)
    return np.isin(np.arange(len(points)), rows)
