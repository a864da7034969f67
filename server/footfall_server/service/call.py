"""One `Track` call: it reads requests into a stream and writes the stream's answers."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

import grpc

from footfall.errors import DroppedError, FootfallError, InputError, UnavailableError
from footfall.v1 import tracker_pb2 as pb
from footfall_server.service.job import Job
from footfall_server.service.stream import Stream
from footfall_server.service.watchers import Watchers


class Call:
    def __init__(
        self,
        stream: Stream,
        requests: AsyncIterator[pb.TrackRequest],
        context: grpc.aio.ServicerContext,
        watchers: Watchers,
    ) -> None:
        self.stream, self._context = stream, context
        self._writing = asyncio.Lock()
        self._ending: FootfallError | None = None
        self._reader = asyncio.create_task(self._read(requests))
        self._reader.add_done_callback(lambda _: stream.finish())
        self._writer = asyncio.create_task(self._answer(watchers))

    async def run(self) -> None:
        # A cancelled call looks like a normal end to the reader, so all cleaning up is in `finally`.
        try:
            await asyncio.wait([self._writer])
            if self._ending:
                raise self._ending
            self._writer.result()
            self._reader.result()
        finally:
            for task in self._reader, self._writer:
                if not task.cancel() and not task.cancelled():
                    task.exception()  # Read, so that asyncio does not log it.
            self.stream.close()

    def drain(self, reason: str) -> asyncio.Task:
        """Read no more, answer what was read, and end with UNAVAILABLE. Returns the task that answers."""
        if self._reader.cancel():
            self._ending = self._ending or UnavailableError(
                f"{reason}; every frame set that it had read was answered"
            )
        return self._writer

    def end(self, error: FootfallError) -> None:
        """At once."""
        self._ending = error
        for task in self._reader, self._writer:
            task.cancel()

    async def _answer(self, watchers: Watchers) -> None:
        stream, status = self.stream, self.stream.status
        await self._write(stream.greeting)
        async for response in stream.answers():
            if response.HasField("result") and not stream.is_replayed(response.result):
                watchers.publish(status.name, status.epoch, response.result)
            await self._write(response)

    async def _write(self, response: pb.TrackResponse) -> None:
        async with self._writing:
            with suppress(grpc.aio.InternalError):  # The client has gone, and cancellation follows.
                await self._context.write(response)

    async def _read(self, requests: AsyncIterator[pb.TrackRequest]) -> None:
        """Gather each frame set's messages and hand it to the stream."""
        stream, job = self.stream, None
        try:
            async for request in requests:
                stream.active_at = time.monotonic()
                if not request.HasField("frame_set"):
                    raise InputError("after `open`, every message must be a `frame_set`")
                part = request.frame_set
                if job and job.sequence != part.sequence:
                    self._give_up(job)
                    job = None
                    await stream.room()
                job = job or Job(part.sequence)
                job.add(part)
                # A large frame is worked on while its tiles are still arriving.
                if job.inbox or not part.more:
                    stream.accept(job)
                    await job.add_tiles(part)
                if not part.more:
                    wants_receipt, job = stream.live and not (job.ready or part.HasField("withheld")), None
                    if wants_receipt:
                        # Cancelling a write would leave the call unable to write again.
                        await asyncio.shield(
                            self._write(pb.TrackResponse(received={"sequence": part.sequence}))
                        )
                    await stream.room()
        finally:
            if job:
                self._give_up(job)

    def _give_up(self, job: Job) -> None:
        job.settle(DroppedError("the frame set never ended: its last message must leave `more` unset"))
        self.stream.accept(job)
