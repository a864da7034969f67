"""Subscribers to streams' results. Each has a short queue of its own, so a slow one slows nobody."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from footfall.errors import LimitError
from footfall.v1 import tracker_pb2 as pb
from footfall_server.service.limits import MAX_WATCHERS

QUEUED_RESULTS = 64
HEARTBEAT_S = 15.0


class Watcher:
    def __init__(self) -> None:
        self._queue: deque[pb.WatchResponse] = deque(maxlen=QUEUED_RESULTS)
        self._skipped = 0
        self.wake = asyncio.Event()

    def offer(self, response: pb.WatchResponse) -> None:
        self._skipped += len(self._queue) == QUEUED_RESULTS
        self._queue.append(response)
        self.wake.set()

    async def next(self) -> pb.WatchResponse:
        """A result, or after a silence a heartbeat."""
        if not self._queue:
            self.wake.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_S):
                    await self.wake.wait()
        response = self._queue.popleft() if self._queue else pb.WatchResponse()
        if self._skipped:
            response = pb.WatchResponse(epoch=response.epoch, result=response.result, skipped=self._skipped)
            self._skipped = 0
        return response


class Watchers:
    def __init__(self) -> None:
        self._by_stream: dict[str, set[Watcher]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._by_stream.values()))

    @contextmanager
    def watching(self, stream: str) -> Iterator[Watcher]:
        if len(self) >= MAX_WATCHERS:
            raise LimitError(f"the server has reached its limit of {MAX_WATCHERS} watchers")
        self._by_stream.setdefault(stream, set()).add(watcher := Watcher())
        try:
            yield watcher
        finally:
            self._by_stream[stream].remove(watcher)
            if not self._by_stream[stream]:
                del self._by_stream[stream]

    def publish(self, stream: str, epoch: str, result: pb.Result) -> None:
        if watchers := self._by_stream.get(stream):
            response = pb.WatchResponse(epoch=epoch, result=result)
            for watcher in watchers:
                watcher.offer(response)

    def wake_all(self) -> None:
        for watchers in self._by_stream.values():
            for watcher in watchers:
                watcher.wake.set()
