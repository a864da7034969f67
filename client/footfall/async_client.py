"""The asyncio client: the same calls as `Client`, awaited."""

import asyncio
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Awaitable,
    Callable,
    Iterable,
    Iterator,
    Sequence,
)
from contextlib import asynccontextmanager, suppress
from typing import Any, Self, TypeVar, Unpack

import grpc

from footfall.errors import FootfallError, UnavailableError
from footfall.results import Result
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import unpack_result
from footfall.wire.conversation import Conversation, Requests, StreamDetails, unless_dropped
from footfall.wire.endpoints import Endpoint, Endpoints, Tls
from footfall.wire.frame_sets import CaptureTime, Payload
from footfall.wire.stream_options import StreamOptions
from footfall.wire.transport import DEFAULT_ADDRESS, routing_metadata, translated_errors

T = TypeVar("T")
FrameSets = Iterable[tuple[Payload, CaptureTime]] | AsyncIterable[tuple[Payload, CaptureTime]]


class AsyncClient:
    def __init__(
        self,
        address: str | Sequence[str] = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        tls: Tls | None = None,
    ) -> None:
        self.address = address
        self._endpoints = Endpoints(address, token, tls, grpc.aio)

    @asynccontextmanager
    async def stream(self, name: str, **options: Unpack[StreamOptions]) -> AsyncIterator["AsyncStream"]:
        """Open a stream, with a tracker of its own, for the length of an `async with`."""
        stream = AsyncStream(self._endpoints, Conversation(self._endpoints.addresses, name, options))
        try:
            await self._anywhere(stream._open)
            yield stream
        except (asyncio.CancelledError, KeyboardInterrupt):
            stream._hang_up()
            raise
        finally:
            await stream._close()

    async def watch(self, name: str) -> AsyncGenerator[Result, None]:
        """Another program's results, from the first iteration on. A slow reader skips some."""

        async def subscribe(endpoint: Endpoint) -> tuple[Any, str]:
            metadata = self._endpoints.metadata + routing_metadata(name)
            call = endpoint.stub.Watch(pb.WatchRequest(stream=name), metadata=metadata)
            await call.read()
            return call, endpoint.address

        call, address = await self._anywhere(subscribe)
        try:
            with translated_errors(address):
                while (response := await call.read()) is not grpc.aio.EOF:
                    if response.HasField("result"):
                        yield unpack_result(response.result, response.epoch, response.skipped)
        finally:
            call.cancel()

    async def models(self) -> list[pb.Model]:
        request, metadata = pb.ListModelsRequest(), self._endpoints.metadata
        return list(
            (await self._anywhere(lambda one: one.stub.ListModels(request, metadata=metadata))).models
        )

    async def streams(self) -> list[pb.StreamStatus]:
        request, metadata = pb.ListStreamsRequest(), self._endpoints.metadata
        return list(
            (await self._anywhere(lambda one: one.stub.ListStreams(request, metadata=metadata))).streams
        )

    async def close(self) -> None:
        for endpoint in self._endpoints.all:
            await endpoint.channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _anywhere(self, call: Callable[[Endpoint], Awaitable[T]]) -> T:
        *others, last = self._endpoints.all
        for endpoint in others:
            with suppress(UnavailableError), translated_errors(endpoint.address):
                return await call(endpoint)
        with translated_errors(last.address):
            return await call(last)


class AsyncStream(StreamDetails):
    def __init__(self, endpoints: Endpoints, conversation: Conversation) -> None:
        self._endpoints, self._conversation = endpoints, conversation
        self._turn = asyncio.Lock()
        self._closed = False

    async def track(self, frames: Payload, time_s: CaptureTime) -> Result:
        """Send one frame set and wait for its tracks. After a DroppedError the stream is still good."""
        async with self._turn:
            return unless_dropped(await self._result_of(self._conversation.send(frames, time_s)))

    async def track_all(self, frame_sets: FrameSets) -> AsyncGenerator[Result, None]:
        """One result for each (frames, time_s), in order, with several in flight. Check `result.drop`."""
        conversation = self._conversation
        credit = asyncio.Semaphore(conversation.opened.window - 1)
        sent: asyncio.Queue[tuple[int, int] | None] = asyncio.Queue()

        async def feed() -> None:
            try:
                async for frames, time_s in _each(frame_sets):
                    sent.put_nowait((conversation.send(frames, time_s), weight := conversation.weight))
                    for _ in range(weight):
                        await credit.acquire()
            finally:
                sent.put_nowait(None)

        feeding = asyncio.create_task(feed())
        try:
            while entry := await sent.get():
                sequence, weight = entry
                result = await self._result_of(sequence)
                for _ in range(weight):
                    credit.release()
                yield result
            await feeding
        finally:
            feeding.cancel()

    async def _open(self, endpoint: Endpoint) -> None:
        self._connect(endpoint)
        await self._next()

    def _connect(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._outbox: asyncio.Queue[Requests | None] = asyncio.Queue()
        self._conversation.begin(self._outbox.put_nowait)
        metadata = self._endpoints.metadata + self._conversation.metadata
        self._call = endpoint.stub.Track(_requests(self._outbox), metadata=metadata)
        self._reading: asyncio.Future | None = None

    async def _result_of(self, sequence: int) -> Result:
        while True:
            try:
                if (result := await self._next()) and result.sequence == sequence:
                    return result
            except UnavailableError as error:
                if self._closed:
                    raise
                await asyncio.sleep(self._conversation.pause_s(error))
                self._hang_up()
                self._connect(self._endpoints.after(self._endpoint))

    async def _next(self) -> Result | None:
        # Cancelling a read cancels the whole call, so a caller's timeout must not reach it.
        self._reading = self._reading or asyncio.ensure_future(self._call.read())
        with translated_errors(self._endpoint.address):
            response = await asyncio.shield(self._reading)
        self._reading = None
        if response is grpc.aio.EOF:
            raise UnavailableError(f"the stream to {self._endpoint.address} has ended")
        return self._conversation.read(response)

    def _hang_up(self) -> None:
        self._outbox.put_nowait(None)
        self._call.cancel()

    async def _close(self) -> None:
        self._closed = True
        self._conversation.end()
        self._outbox.put_nowait(None)
        with suppress(FootfallError):
            while not self._call.cancelled():
                await self._next()


async def _requests(outbox: asyncio.Queue[Requests | None]) -> AsyncIterator[pb.TrackRequest]:
    while requests := await outbox.get():
        if isinstance(requests, Iterator):
            while request := await asyncio.to_thread(next, requests, None):
                yield request
        else:
            for request in requests:
                yield request


async def _each(frame_sets: FrameSets) -> AsyncIterator[tuple[Payload, CaptureTime]]:
    if isinstance(frame_sets, AsyncIterable):
        async for frame_set in frame_sets:
            yield frame_set
    else:
        for frame_set in frame_sets:
            yield frame_set
