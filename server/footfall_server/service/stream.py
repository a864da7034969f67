"""One stream: frame sets are admitted in order, detected several at a time, and tracked in order."""

import asyncio
import logging
import time
import uuid
from collections import deque
from collections.abc import AsyncIterator
from functools import partial
from itertools import chain

import numpy as np

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_drop
from footfall_server.service.clock import StreamClock
from footfall_server.service.engine import RUNS_IN_FLIGHT, Engine
from footfall_server.service.job import Job
from footfall_server.service.metrics import READY_DETECTIONS
from footfall_server.service.stream_tracker import StreamTracker
from footfall_server.service.views import Views, open_views

log = logging.getLogger(__name__)

REPLAY_WINDOW = 8
# Live results wait their turn too, so many cheap drops can queue behind one slow detection.
LIVE_WINDOW = 64
# Up to this many tracks plus detections, tracking takes less time than handing it to a thread.
TRACKED_INLINE = 600


class Stream:
    def __init__(self, engine: Engine, opening: pb.Open) -> None:
        self._engine = engine
        self._metrics = engine.metrics
        self._views = open_views(engine, opening)
        self._live = opening.mode == pb.MODE_LIVE
        self._clock = StreamClock()
        self._tracker = StreamTracker("paper" if opening.tracker == pb.TRACKER_PRESET_PAPER else "default")
        self.opened = pb.Opened(
            epoch=uuid.uuid4().hex[:16],
            model=self._views.detector.name if self._views else "",
            cameras=self._views.cameras if self._views else (),
            window=LIVE_WINDOW if self._live else REPLAY_WINDOW,
        )
        self.status = pb.StreamStatus(name=opening.stream, epoch=self.opened.epoch, model=self.opened.model)
        # Replay decodes ahead of the detector. Live does not: what is decoded ahead is stale.
        self._depth = RUNS_IN_FLIGHT if self._live else 2 * RUNS_IN_FLIGHT
        self._room = asyncio.Semaphore(self.opened.window)
        self._unanswered: asyncio.Queue[Job | None] = asyncio.Queue()
        self._waiting: deque[Job] = deque()
        self._detecting: set[asyncio.Task] = set()
        self._closed = False

    def accept(self, job: Job) -> None:
        """Queue a frame set, unless it is queued already."""
        if job.accepted or self._closed:
            return
        job.accepted = True
        self._metrics.received.inc()
        self.status.frame_sets_queued += 1
        self._unanswered.put_nowait(job)
        if not job.outcome.done():
            try:
                self._admit(job)
            except DroppedError as error:
                job.settle(error)

    async def room(self) -> None:
        """Wait until another frame set may be read."""
        await self._room.acquire()

    def finish(self) -> None:
        """Nothing more will come."""
        self._unanswered.put_nowait(None)

    async def answers(self) -> AsyncIterator[pb.TrackResponse]:
        while job := await self._unanswered.get():
            job.turn.set()
            if job.wanted:
                yield pb.TrackResponse(tiles_wanted=await job.wanted)
            yield await self._answer(job)
            self._room.release()

    def close(self) -> None:
        self._closed = True
        self._waiting.clear()
        for task in self._detecting:
            task.cancel()
        for _ in range(self.status.frame_sets_queued):
            self._metrics.count_drop("cancelled")

    def _admit(self, job: Job) -> None:
        if not job.ready:
            if not (job.frames or job.inbox):
                raise DroppedError("the frame set has neither frames nor detections")
            if not self._views:
                raise DroppedError("the server has no detector, so it takes ready detections only")
            self._views.check(job)
        job.tracker_time_s = self._clock.advance(job.capture_time_us())
        if job.ready:
            job.settle(job.ready)
            return
        if self._live and self._waiting:
            self._waiting.pop().settle(
                DroppedError("a newer frame set came while this one waited", "overload")
            )
        self._waiting.append(job)
        self._start_detecting()

    def _start_detecting(self, finished: asyncio.Task | None = None) -> None:
        if finished:
            self._detecting.remove(finished)
        while self._views and self._waiting and len(self._detecting) < self._depth:
            job = self._waiting.popleft()
            task = asyncio.create_task(_detect(self._views, job))
            # A large frame can be dropped, for a bad tile, while it is being detected.
            job.outcome.add_done_callback(partial(_cancel, task))
            task.add_done_callback(self._start_detecting)
            self._detecting.add(task)

    async def _answer(self, job: Job) -> pb.TrackResponse:
        outcome = await job.outcome
        response = pb.TrackResponse()
        result = response.result
        if not isinstance(outcome, DroppedError):
            try:
                await self._track(job, outcome, result.tracks)
            except InputError as error:
                outcome = DroppedError(str(error))
        timings_s = job.timings_s
        total_s = time.perf_counter() - job.arrived_at
        timings_s.update(queue=max(0.0, total_s - sum(timings_s.values())), total=total_s)
        if isinstance(outcome, DroppedError):
            result.drop.CopyFrom(pack_drop(outcome.reason, str(outcome)))
            self._metrics.count_drop(outcome.reason)
            self.status.frame_sets_dropped += 1
        else:
            self._metrics.count_tracked(READY_DETECTIONS if job.ready else self.opened.model, timings_s)
            self._metrics.missing.inc(len(job.missing_cameras) + len(job.missing_regions))
            self._metrics.windows.inc(job.windows)
            self.status.frame_sets_tracked += 1
            self.status.tracks = len(result.tracks.ids)
        self.status.frame_sets_queued -= 1
        result.sequence, result.time_us = job.sequence, job.time_us or 0
        result.missing_cameras.extend(job.missing_cameras)
        result.missing_regions_px.extend(chain.from_iterable(sorted(job.missing_regions)))
        result.windows = job.windows
        result.warnings.extend(job.warnings)
        for stage, seconds in timings_s.items():
            setattr(result.timings, f"{stage}_us", round(seconds * 1e6))
        return response

    async def _track(self, job: Job, found: Detections, into: pb.Tracks) -> None:
        update = partial(self._tracker.update, job, found, into)
        if np.size(found.scores) + self._tracker.held > TRACKED_INLINE:
            rejected, job.timings_s["track"] = await self._engine.work(update)
        else:
            started = time.perf_counter()
            rejected = update()
            job.timings_s["track"] = time.perf_counter() - started
        if rejected:
            self._metrics.rejected.inc(rejected)
            job.warn("detections that are NaN, reversed or empty were left out")


def _cancel(task: asyncio.Task, _: asyncio.Future) -> None:
    task.cancel()


async def _detect(views: Views, job: Job) -> None:
    try:
        job.settle(await views.detect(job))
    except DroppedError as error:
        job.settle(error)
    except Exception as error:
        # Left unsettled, the job would hold up every later result of its stream.
        log.exception("detection failed")
        job.settle(DroppedError(f"detection failed: {error!r}", "detector_failed"))
