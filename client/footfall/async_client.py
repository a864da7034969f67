"""The asyncio client: the same calls as `Client`, awaited."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Self, Unpack

import grpc

from footfall.errors import FootfallError
from footfall.results import Result
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub
from footfall.wire.conversation import Conversation, Requests, StreamDetails, StreamOptions, unless_dropped
from footfall.wire.frame_sets import CaptureTime, Payload
from footfall.wire.transport import CHANNEL_OPTIONS, DEFAULT_ADDRESS, translated_errors

FrameSets = Iterable[tuple[Payload, CaptureTime]] | AsyncIterable[tuple[Payload, CaptureTime]]


class AsyncClient:
    def __init__(self, address: str = DEFAULT_ADDRESS) -> None:
        self.address = address
        self._channel = grpc.aio.insecure_channel(address, CHANNEL_OPTIONS)
        self._stub = TrackerServiceStub(self._channel)

    @asynccontextmanager
    async def stream(self, name: str, **options: Unpack[StreamOptions]) -> AsyncIterator["AsyncStream"]:
        """Open a stream, with a tracker of its own, for the length of an `async with`."""
        stream = AsyncStream(self._stub, self.address, name, options)
        try:
            await stream._next()
            yield stream
        except (asyncio.CancelledError, KeyboardInterrupt):
            stream._call.cancel()
            raise
        finally:
            await stream._close()

    async def models(self) -> list[pb.Model]:
        with translated_errors(self.address):
            return list((await self._stub.ListModels(pb.ListModelsRequest())).models)

    async def streams(self) -> list[pb.StreamStatus]:
        with translated_errors(self.address):
            return list((await self._stub.ListStreams(pb.ListStreamsRequest())).streams)

    async def close(self) -> None:
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncStream(StreamDetails):
    def __init__(self, stub: TrackerServiceStub, address: str, name: str, options: StreamOptions) -> None:
        self._outbox: asyncio.Queue[Requests | None] = asyncio.Queue()
        self._conversation = Conversation(address, name, options, self._outbox.put_nowait)
        self._call = stub.Track(self._requests())
        self._reading: asyncio.Future | None = None
        self._turn = asyncio.Lock()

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

    async def _requests(self) -> AsyncIterator[pb.TrackRequest]:
        while requests := await self._outbox.get():
            if isinstance(requests, Iterator):
                while request := await asyncio.to_thread(next, requests, None):
                    yield request
            else:
                for request in requests:
                    yield request

    async def _result_of(self, sequence: int) -> Result:
        while not (result := await self._next()) or result.sequence != sequence:
            pass
        return result

    async def _next(self) -> Result | None:
        # Cancelling a read cancels the whole call, so a caller's timeout must not reach it.
        self._reading = self._reading or asyncio.ensure_future(self._call.read())
        with translated_errors(self._conversation.address):
            response = await asyncio.shield(self._reading)
        self._reading = None
        return self._conversation.read(None if response is grpc.aio.EOF else response)

    async def _close(self) -> None:
        self._outbox.put_nowait(None)
        with suppress(FootfallError):
            while not self._call.cancelled():
                await self._next()


async def _each(frame_sets: FrameSets) -> AsyncIterator[tuple[Payload, CaptureTime]]:
    if isinstance(frame_sets, AsyncIterable):
        async for frame_set in frame_sets:
            yield frame_set
    else:
        for frame_set in frame_sets:
            yield frame_set
