"""The blocking client."""

import threading
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import chain
from queue import SimpleQueue
from typing import Self, Unpack

import grpc

from footfall.errors import FootfallError
from footfall.results import Result
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub
from footfall.wire.conversation import Conversation, Requests, StreamDetails, StreamOptions, unless_dropped
from footfall.wire.frame_sets import CaptureTime, Payload
from footfall.wire.transport import CHANNEL_OPTIONS, DEFAULT_ADDRESS, translated_errors


class Client:
    """A connection to a server. Threads may share it; each stream belongs to one thread."""

    def __init__(self, address: str = DEFAULT_ADDRESS) -> None:
        self.address = address
        self._channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)
        self._stub = TrackerServiceStub(self._channel)

    def stream(self, name: str, **options: Unpack[StreamOptions]) -> "Stream":
        """Open a stream, with a tracker of its own."""
        return Stream(self._stub, self.address, name, options)

    def models(self) -> list[pb.Model]:
        with translated_errors(self.address):
            return list(self._stub.ListModels(pb.ListModelsRequest()).models)

    def streams(self) -> list[pb.StreamStatus]:
        with translated_errors(self.address):
            return list(self._stub.ListStreams(pb.ListStreamsRequest()).streams)

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Stream(StreamDetails):
    def __init__(self, stub: TrackerServiceStub, address: str, name: str, options: StreamOptions) -> None:
        self._sending = threading.Lock()
        self._outbox: SimpleQueue[Requests | None] = SimpleQueue()
        self._conversation = Conversation(address, name, options, self._outbox.put)
        self._call = stub.Track(chain.from_iterable(iter(self._outbox.get, None)))
        try:
            self._read()
        except BaseException:
            self._abandon()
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
        self._outbox.put(None)
        with suppress(FootfallError):
            while True:
                self._read()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        if error_type is KeyboardInterrupt:
            self._abandon()
        else:
            self.close()

    def _result_of(self, sequence: int) -> Result:
        # Results left over from a `track_all` that the caller broke out of are passed over.
        while not (result := self._read()) or result.sequence != sequence:
            pass
        return result

    def _read(self) -> Result | None:
        with translated_errors(self._conversation.address):
            return self._conversation.read(next(self._call, None))

    def _abandon(self) -> None:
        self._outbox.put(None)
        self._call.cancel()
