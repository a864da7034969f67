"""The calls of `TrackerService`."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc

from footfall.errors import FootfallError, InputError, LimitError, StreamInUseError, UnavailableError
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceServicer
from footfall_server.service.call import Call
from footfall_server.service.engine import Engine
from footfall_server.service.limits import MAX_NAME_LENGTH, MAX_STREAMS, OPEN_TIMEOUT_S
from footfall_server.service.stream import Stream
from footfall_server.service.stream_metrics import StreamMetrics
from footfall_server.service.watchers import Watchers

log = logging.getLogger(__name__)

Context = grpc.aio.ServicerContext


class Servicer(TrackerServiceServicer):
    def __init__(self, engine: Engine) -> None:
        self.refusal: str | None = "it is still warming up"
        self.streams: dict[str, Stream] = {}
        self._engine = engine
        self._calls: dict[Stream, Call] = {}
        self._watchers = Watchers()
        metrics, streams = engine.metrics, self.streams.values()
        metrics.streams.set_function(lambda: len(streams))
        metrics.watchers.set_function(lambda: len(self._watchers))
        metrics.tracks.set_function(lambda: sum(stream.status.tracks for stream in streams))
        metrics.queue_depth.set_function(lambda: sum(stream.status.frame_sets_queued for stream in streams))
        metrics.registry.register(StreamMetrics(streams))

    def drain(self) -> list[asyncio.Task]:
        """Read no more. Each stream answers what it has received, then ends with UNAVAILABLE."""
        self.refusal = "it is shutting down"
        self._watchers.wake_all()
        return [call.drain(self.refusal) for call in self._calls.values()]

    async def end_idle_streams(self, idle_s: float) -> None:
        """A stream whose frames are being detected is not idle. One whose client does not read is."""
        while True:
            await asyncio.sleep(idle_s / 4)
            for stream, call in self._calls.items():
                if time.monotonic() - stream.active_at > idle_s and not stream.is_busy:
                    call.end(
                        UnavailableError(f"the stream was idle past the limit of {idle_s:g} s; resume it")
                    )

    async def Track(self, requests: AsyncIterator[pb.TrackRequest], context: Context) -> None:
        async with _as_status(context):
            await self._converse(await _opening(requests), requests, context)

    async def Watch(self, request: pb.WatchRequest, context: Context) -> None:
        async with _as_status(context):
            self._check_name(request.stream)
            with self._watchers.watching(request.stream) as watcher:
                await context.write(pb.WatchResponse())
                while not self.refusal:
                    await context.write(await watcher.next())
            raise UnavailableError(self.refusal)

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
        return pb.ListStreamsResponse(streams=[stream.status for stream in self.streams.values()])

    async def _converse(
        self, opening: pb.Open, requests: AsyncIterator[pb.TrackRequest], context: Context
    ) -> None:
        name = opening.stream
        self._holder_of(name, opening.resume.checkpoint.epoch)
        stream, _ = await self._engine.work(lambda: Stream(self._engine, opening))
        status = stream.status
        # Another client may have come meanwhile.
        if holder := self._holder_of(name, opening.resume.checkpoint.epoch):
            self._calls[holder].end(
                StreamInUseError(f"stream {name!r} was taken over by a client that resumed it")
            )
        self.streams[name], self._calls[stream] = stream, Call(stream, requests, context, self._watchers)
        opened, facts = stream.greeting.opened, {"stream": name, "epoch": status.epoch}
        if opening.HasField("resume"):
            self._engine.metrics.resumptions.labels("resumed" if opened.resumed else "afresh").inc()
        log.info("stream %r %s", name, "resumed" if opened.resumed else "opened", extra=facts)
        if opened.not_resumed:
            log.warning("stream %r could not resume: %s", name, opened.not_resumed, extra=facts)
        try:
            await self._calls[stream].run()
        finally:
            del self._calls[stream]
            if self.streams.get(name) is stream:
                del self.streams[name]
            counts = {"tracked": status.frame_sets_tracked, "dropped": status.frame_sets_dropped}
            log.info("stream %r closed: %d tracked, %d dropped", name, *counts.values(), extra=facts | counts)

    def _check_name(self, name: str) -> None:
        if self.refusal:
            raise UnavailableError(self.refusal)
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
            raise InputError(f"a stream's name is 1 to {MAX_NAME_LENGTH} printable characters")

    def _holder_of(self, name: str, epoch: str) -> Stream | None:
        """The stream that must make way for a client which claims this name and epoch."""
        self._check_name(name)
        holder = self.streams.get(name)
        if holder and holder.status.epoch != epoch:
            raise StreamInUseError(f"stream {name!r} is already open; close it, or choose another name")
        if not holder and len(self.streams) >= MAX_STREAMS:
            raise LimitError(f"the server has reached its limit of {MAX_STREAMS} streams")
        return holder


@asynccontextmanager
async def _as_status(context: Context) -> AsyncIterator[None]:
    try:
        yield
    except FootfallError as error:
        await context.abort(grpc.StatusCode[error.status], str(error)[:600])


async def _opening(requests: AsyncIterator[pb.TrackRequest]) -> pb.Open:
    try:
        async with asyncio.timeout(OPEN_TIMEOUT_S):
            first = await anext(requests, None)
    except TimeoutError:
        first = None
    if first is None or not first.HasField("open"):
        raise InputError(f"a stream must begin with an `open` message, within {OPEN_TIMEOUT_S:.0f} s")
    return first.open
