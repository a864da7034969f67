"""One stream: frame sets are admitted in order, detected several at a time, and tracked in order."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError
from footfall.images import Size
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_drop
from footfall_server.detection.devices import Device
from footfall_server.detection.hosts import RUNS_ON_A_DEVICE
from footfall_server.detection.models import Detector
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.memory import Memory
from footfall_server.service.metrics import READY_DETECTIONS
from footfall_server.service.views import Views, open_views
from footfall_server.tracking import TrackUpdate

log = logging.getLogger(__name__)

REPLAY_WINDOW = 8
# Live results wait their turn too, so many cheap drops can queue behind one slow detection.
LIVE_WINDOW = 64
LIVE_CREDIT = 3
# Up to this many tracks plus detections, tracking takes less time than handing it to a thread.
TRACKED_INLINE = 600


@dataclass(frozen=True, slots=True)
class Latest:
    """The last tracked frame set, for metrics and the viewer."""

    result: pb.Result
    tracks: TrackUpdate
    frame_size: Size | None
    view_sizes: dict[str, Size]
    pictures: list[EncodedFrame]


class Stream:
    def __init__(self, engine: Engine, opening: pb.Open) -> None:
        """It may take a while, and may be called from any thread."""
        self._engine, self._metrics = engine, engine.metrics
        self._views, self.layout = open_views(engine, opening)
        model, cameras = (self._views.detector.name, self._views.cameras) if self._views else ("", ())
        self.live = opening.mode == pb.MODE_LIVE
        self._memory = memory = Memory(opening, self.layout, model)
        self._depth = _depth(self._views.detector, self.live) if self._views else 1
        window = max(LIVE_WINDOW if self.live else REPLAY_WINDOW, 2 * self._depth)
        self.greeting = pb.TrackResponse(
            opened=pb.Opened(
                epoch=memory.epoch,
                model=model,
                cameras=cameras,
                window=window,
                credit=LIVE_CREDIT if self.live else 0,
                resumed=memory.resumed,
                not_resumed=memory.not_resumed,
            )
        )
        if memory.wants_first_checkpoint():
            memory.save(memory.sequence, memory.clock.save(), self.greeting.checkpoint)
        self.status = pb.StreamStatus(name=opening.stream, epoch=memory.epoch, model=model)
        self.latest: Latest | None = None
        self.heard_at: dict[str, float] = {}
        """When each camera last gave a usable frame, as Unix time. Without a site its name is empty."""
        self.active_at = time.monotonic()
        self.keep_pictures_until = 0.0
        self._room = asyncio.Semaphore(window)
        self._unanswered: asyncio.Queue[Job | None] = asyncio.Queue()
        self._waiting: deque[Job] = deque()
        self._detecting: dict[asyncio.Task, Job] = {}
        self._closed = False

    def accept(self, job: Job) -> None:
        """Queue a frame set, unless it is queued already."""
        if job.accepted or self._closed:
            return
        job.accepted, job.owner = True, self
        self._metrics.received.inc()
        self.status.frame_sets_queued += 1
        self._unanswered.put_nowait(job)
        if not job.outcome.done():
            try:
                self._admit(job)
            except DroppedError as error:
                job.settle(error)
        job.clock = self._memory.clock.save()

    async def room(self) -> None:
        """Wait until another frame set may be read."""
        await self._room.acquire()

    def finish(self) -> None:
        """Nothing more will come."""
        self._unanswered.put_nowait(None)

    @property
    def is_busy(self) -> bool:
        """Whether it waits for the detector, and not for its client."""
        return any(
            job.turn.is_set() and not (job.inbox and job.inbox.awaits_tiles)
            for job in self._detecting.values()
        )

    def is_replayed(self, result: pb.Result) -> bool:
        return result.sequence <= self._memory.replayed_through

    async def answers(self) -> AsyncIterator[pb.TrackResponse]:
        while job := await self._unanswered.get():
            job.turn.set()
            if job.wanted:
                yield pb.TrackResponse(tiles_wanted=await job.wanted)
            yield await self._answer(job)
            self.active_at = time.monotonic()
            self._room.release()

    def close(self) -> None:
        self._closed, self.latest = True, None
        self._waiting.clear()
        while not self._unanswered.empty():
            self._unanswered.get_nowait()
        for task in self._detecting:
            task.cancel()
        self._metrics.count_drop("cancelled", self.status.frame_sets_queued)

    def _admit(self, job: Job) -> None:
        if not job.ready:
            if not (job.frames or job.inbox):
                raise DroppedError("the frame set has neither frames nor detections")
            if not self._views:
                raise DroppedError("the server has no detector, so it takes ready detections only")
            self._views.check(job)
        clock = self._memory.clock
        job.tracker_time_s = clock.advance(job.capture_time_us(clock.last_us))
        if job.ready:
            job.settle(job.ready)
            return
        if time.monotonic() < self.keep_pictures_until:
            job.pictures = [job.inbox.overview] if job.inbox and job.inbox.overview else job.frames
        if self.live and self._waiting:
            self._waiting.pop().settle(
                DroppedError("a newer frame set came while this one waited", "overload")
            )
        self._waiting.append(job)
        self._start_detecting()

    def _start_detecting(self, finished: asyncio.Task | None = None) -> None:
        if finished:
            del self._detecting[finished]
        while self._views and self._waiting and len(self._detecting) < self._depth:
            job = self._waiting.popleft()
            task = asyncio.create_task(_detect(self._views, job))
            # A large frame can be dropped, for a bad tile, while it is being detected.
            job.outcome.add_done_callback(partial(_cancel, task))
            task.add_done_callback(self._start_detecting)
            self._detecting[task] = job

    async def _answer(self, job: Job) -> pb.TrackResponse:
        outcome = await job.outcome
        conclude = partial(self._conclude, job, outcome)
        size = self._memory.tracker.held + (
            0 if isinstance(outcome, DroppedError) else np.size(outcome.scores)
        )
        response, ending = (await self._engine.work(conclude))[0] if size > TRACKED_INLINE else conclude()
        job.describe(response.result)
        self.status.frame_sets_queued -= 1
        if isinstance(ending, DroppedError):
            self._metrics.count_drop(ending.reason)
            self.status.frame_sets_dropped += 1
        else:
            self._count_tracked(job, ending)
            self.latest = Latest(response.result, ending, job.frame_size, job.view_sizes, job.pictures)
        return response

    def _conclude(
        self, job: Job, outcome: Detections | DroppedError
    ) -> tuple[pb.TrackResponse, TrackUpdate | DroppedError]:
        """Track, count, and take a checkpoint if one is due."""
        response, memory, started = pb.TrackResponse(), self._memory, time.perf_counter()
        ending: TrackUpdate | DroppedError
        if isinstance(outcome, DroppedError):
            ending = outcome
        else:
            try:
                memory.before_tracking(job)
                ending = memory.tracker.update(job, outcome, response.result)
                job.timings_s["track"] = time.perf_counter() - started
                job.warn(
                    "detections that are NaN, reversed or empty were left out" if ending.rejected else None
                )
            except InputError as error:
                ending = DroppedError(str(error))
        if reason := ending.reason if isinstance(ending, DroppedError) else None:
            response.result.drop.CopyFrom(pack_drop(reason, str(ending)))
        if memory.is_checkpoint_due(job, reason):
            memory.save(job.sequence, job.clock, response.checkpoint)
        return response, ending

    def _count_tracked(self, job: Job, update: TrackUpdate) -> None:
        metrics, status = self._metrics, self.status
        metrics.count_tracked(READY_DETECTIONS if job.ready else status.model, job.timings_s)
        status.frame_sets_tracked += 1
        status.tracks = len(update)
        if update.rejected:
            metrics.rejected.inc(update.rejected)
        if not job.ready:
            metrics.missing.inc(len(job.missing_cameras) + len(job.missing_regions))
            metrics.windows.inc(job.windows)
            now = time.time()
            # A camera that has never been heard counts as silent from the stream's first result.
            self.heard_at = dict.fromkeys(job.missing_cameras, now) | self.heard_at
            self.heard_at |= dict.fromkeys(job.view_sizes or [""], now)


def _depth(detector: Detector, live: bool) -> int:
    """How many frame sets to work on at once. Replay decodes ahead; in live mode that would go stale."""
    if not live:
        return 2 * detector.runs_in_flight
    # On a CPU, a second run would double the first one's latency.
    return detector.runs_in_flight // (RUNS_ON_A_DEVICE if detector.device is Device.CPU else 1)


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
