"""The blocking client."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from queue import SimpleQueue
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


class Client:
    """A connection to a server, or to the first of several that answers.

    Threads may share it; each stream belongs to one thread.
    """

    def __init__(
        self,
        address: str | Sequence[str] = DEFAULT_ADDRESS,
        *,
        token: str | None = None,
        tls: Tls | None = None,
    ) -> None:
        self.address = address
        self._endpoints = Endpoints(address, token, tls, grpc)

    def stream(self, name: str, **options: Unpack[StreamOptions]) -> "Stream":
        """Open a stream, with a tracker of its own."""
        conversation = Conversation(self._endpoints.addresses, name, options)
        return self._anywhere(partial(Stream, self._endpoints, conversation))

    def watch(self, name: str) -> Generator[Result, None, None]:
        """Another program's results, from now on. A slow reader skips some: see `result.skipped`."""

        def subscribe(endpoint: Endpoint) -> Generator[Result, None, None]:
            metadata = self._endpoints.metadata + routing_metadata(name)
            call = endpoint.stub.Watch(pb.WatchRequest(stream=name), metadata=metadata)
            next(call)
            return _watched(call, endpoint.address)

        return self._anywhere(subscribe)

    def models(self) -> list[pb.Model]:
        request, metadata = pb.ListModelsRequest(), self._endpoints.metadata
        return list(self._anywhere(lambda one: one.stub.ListModels(request, metadata=metadata)).models)

    def streams(self) -> list[pb.StreamStatus]:
        request, metadata = pb.ListStreamsRequest(), self._endpoints.metadata
        return list(self._anywhere(lambda one: one.stub.ListStreams(request, metadata=metadata)).streams)

    def close(self) -> None:
        for endpoint in self._endpoints.all:
            endpoint.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _anywhere(self, call: Callable[[Endpoint], T]) -> T:
        *others, last = self._endpoints.all
        for endpoint in others:
            with suppress(UnavailableError), translated_errors(endpoint.address):
                return call(endpoint)
        with translated_errors(last.address):
            return call(last)


def _watched(call: Any, address: str) -> Generator[Result, None, None]:
    try:
        with translated_errors(address):
            for response in call:
                if response.HasField("result"):
                    yield unpack_result(response.result, response.epoch, response.skipped)
    finally:
        call.cancel()


class Stream(StreamDetails):
    def __init__(self, endpoints: Endpoints, conversation: Conversation, endpoint: Endpoint) -> None:
        self._endpoints, self._conversation = endpoints, conversation
        self._sending = threading.Lock()
        self._closed = False
        self._connect(endpoint)
        try:
            self._read()
        except BaseException:
            self._hang_up()
            raise

    def track(self, frames: Payload, time_s: CaptureTime) -> Result:
        """Send one frame set and wait for its tracks. After a DroppedError the stream is still good."""
        return unless_dropped(self._result_of(self._conversation.send(frames, time_s)))

    def track_all(self, frame_sets: Iterable[tuple[Payload, CaptureTime]]) -> Generator[Result, None, None]:
        """One result for each (frames, time_s), in order, with several in flight. Check `result.drop`.

        `frame_sets` is read in a thread of its own, so a source that waits delays no result.
        """
        conversation = self._conversation
        credit = threading.Semaphore(conversation.opened.window - 1)
        sent: SimpleQueue[tuple[int, int] | BaseException | None] = SimpleQueue()
        abandoned = threading.Event()

        def feed() -> None:
            try:
                for frames, time_s in frame_sets:
                    with self._sending:
                        if abandoned.is_set():
                            return
                        sent.put((conversation.send(frames, time_s), weight := conversation.weight))
                    for _ in range(weight):
                        credit.acquire()
                    if abandoned.is_set():
                        return
                sent.put(None)
            except BaseException as error:
                sent.put(error)

        threading.Thread(target=feed, name="footfall-feed", daemon=True).start()
        try:
            for entry in iter(sent.get, None):
                if isinstance(entry, BaseException):
                    raise entry
                sequence, weight = entry
                result = self._result_of(sequence)
                credit.release(weight)
                yield result
        finally:
            with self._sending:
                abandoned.set()
            credit.release(conversation.opened.window)

    def close(self) -> None:
        """Wait until the server has let go of the stream's name."""
        self._closed = True
        self._conversation.end()
        self._outbox.put(None)
        with suppress(FootfallError):
            while True:
                self._read()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if error_type and not issubclass(error_type, Exception):
            self._hang_up()
        else:
            self.close()

    def _connect(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._outbox: SimpleQueue[Requests | None] = SimpleQueue()
        self._conversation.begin(self._outbox.put)
        requests: Iterator[pb.TrackRequest] = chain.from_iterable(iter(self._outbox.get, None))
        self._call = endpoint.stub.Track(
            requests, metadata=self._endpoints.metadata + self._conversation.metadata
        )

    def _result_of(self, sequence: int) -> Result:
        while True:
            try:
                # Results left over from a `track_all` that the caller broke out of are passed over.
                if (result := self._read()) and result.sequence == sequence:
                    return result
            except UnavailableError as error:
                if self._closed:
                    raise
                time.sleep(self._conversation.pause_s(error))
                self._hang_up()
                self._connect(self._endpoints.after(self._endpoint))

    def _read(self) -> Result | None:
        with translated_errors(self._endpoint.address):
            if (response := next(self._call, None)) is None:
                raise UnavailableError(f"the stream to {self._endpoint.address} has ended")
        return self._conversation.read(response)

    def _hang_up(self) -> None:
        self._outbox.put(None)
        self._call.cancel()
