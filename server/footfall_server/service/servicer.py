"""The calls of `TrackerService`."""

import asyncio
import logging
from collections.abc import AsyncIterator

import grpc

from footfall.errors import (
    DroppedError,
    FootfallError,
    InputError,
    LimitError,
    StreamInUseError,
    UnavailableError,
)
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceServicer
from footfall_server.service.engine import Engine
from footfall_server.service.job import Job
from footfall_server.service.limits import MAX_NAME_LENGTH, MAX_STREAMS, OPEN_TIMEOUT_S
from footfall_server.service.stream import Stream

log = logging.getLogger(__name__)

Context = grpc.aio.ServicerContext


class Servicer(TrackerServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self.refusal: str | None = "it is still warming up"
        self._engine = engine
        self._streams: dict[str, Stream] = {}
        self._readers: set[asyncio.Task] = set()
        metrics, streams = engine.metrics, self._streams.values()
        metrics.streams.set_function(lambda: len(streams))
        metrics.tracks.set_function(lambda: sum(stream.status.tracks for stream in streams))
        metrics.queue_depth.set_function(lambda: sum(stream.status.frame_sets_queued for stream in streams))

    def drain(self) -> None:
        """Read no more. Each stream answers what it has received, then ends with UNAVAILABLE."""
        self.refusal = "it is shutting down"
        for reader in self._readers:
            reader.cancel()

    async def Track(self, requests: AsyncIterator[pb.TrackRequest], context: Context) -> None:
        try:
            await self._converse(await _opening(requests), requests, context)
        except FootfallError as error:
            await context.abort(grpc.StatusCode[error.status], str(error)[:2000])

    async def ListModels(self, request: pb.ListModelsRequest, context: Context) -> pb.ListModelsResponse:
        response = pb.ListModelsResponse()
        for model in self._engine.models.values():
            manifest = model.package.manifest
            response.models.add(
                name=model.name,
                kind=manifest.kind,
                architecture=manifest.architecture,
                device=model.device,
                precision=model.precision,
                site_toml=manifest.site.to_toml() if manifest.site else "",
            )
        return response

    async def ListStreams(self, request: pb.ListStreamsRequest, context: Context) -> pb.ListStreamsResponse:
        return pb.ListStreamsResponse(streams=[stream.status for stream in self._streams.values()])

    async def _converse(
        self, opening: pb.Open, requests: AsyncIterator[pb.TrackRequest], context: Context
    ) -> None:
        name = opening.stream
        self._check_room_for(name)
        stream = self._streams[name] = Stream(self._engine, opening)
        log.info("stream %r opened with epoch %s", name, stream.opened.epoch)
        reader = asyncio.create_task(_read(requests, stream))
        reader.add_done_callback(lambda _: stream.finish())
        self._readers.add(reader)
        # A cancelled call looks like a normal end to the reader, so all cleaning up is in `finally`.
        try:
            await context.write(pb.TrackResponse(opened=stream.opened))
            async for response in stream.answers():
                await context.write(response)
            if reader.cancelled():
                raise UnavailableError(f"{self.refusal}; every frame set that it had read was answered")
            reader.result()
        finally:
            reader.cancel()
            self._readers.remove(reader)
            del self._streams[name]
            stream.close()
            status = stream.status
            log.info(
                "stream %r closed: %d tracked, %d dropped",
                name,
                status.frame_sets_tracked,
                status.frame_sets_dropped,
            )

    def _check_room_for(self, name: str) -> None:
        if self.refusal:
            raise UnavailableError(self.refusal)
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
            raise InputError(f"a stream's name is 1 to {MAX_NAME_LENGTH} printable characters")
        if name in self._streams:
            raise StreamInUseError(f"stream {name!r} is already open; close it, or choose another name")
        if len(self._streams) >= MAX_STREAMS:
            raise LimitError(f"the server has reached its limit of {MAX_STREAMS} streams")


async def _opening(requests: AsyncIterator[pb.TrackRequest]) -> pb.Open:
    try:
        async with asyncio.timeout(OPEN_TIMEOUT_S):
            first = await anext(requests, None)
    except TimeoutError:
        first = None
    if first is None or not first.HasField("open"):
        raise InputError(f"a stream must begin with an `open` message, within {OPEN_TIMEOUT_S:.0f} s")
    return first.open


async def _read(requests: AsyncIterator[pb.TrackRequest], stream: Stream) -> None:
    """Gather each frame set's messages and hand it to the stream."""
    job = None
    try:
        async for request in requests:
            if not request.HasField("frame_set"):
                raise InputError("after `open`, every message must be a `frame_set`")
            part = request.frame_set
            if job and job.sequence != part.sequence:
                _give_up(stream, job)
                job = None
                await stream.room()
            job = job or Job(part.sequence)
            job.add(part)
            # A large frame is worked on while its tiles are still arriving.
            if job.inbox or not part.more:
                stream.accept(job)
                await job.add_tiles(part)
            if not part.more:
                job = None
                await stream.room()
    finally:
        if job:
            _give_up(stream, job)


def _give_up(stream: Stream, job: Job) -> None:
    job.settle(DroppedError("the frame set never ended: its last message must leave `more` unset"))
    stream.accept(job)
