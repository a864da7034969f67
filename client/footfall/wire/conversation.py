"""One stream's messages without any input or output, shared by the blocking and the asyncio client."""

import logging
import random
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError, UnavailableError
from footfall.results import Result
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.checkpoint_file import CheckpointFile
from footfall.wire.columns import pack_drop, unpack_result
from footfall.wire.frame_sets import CaptureTime, FrameSetEncoder, Payload, microseconds
from footfall.wire.large_frames import LargeFrameSender, as_large_frame
from footfall.wire.stream_options import StreamOptions, opening_of
from footfall.wire.transport import is_loopback, routing_metadata

log = logging.getLogger("footfall")

Requests = Iterable[pb.TrackRequest]
Post = Callable[[Requests], None]
"""Queues messages for sending: a list, or an iterator that takes time to make each."""

RECONNECT_S = 30.0
PAUSES_S = (0.02, 1.0)


@dataclass(slots=True)
class _Sent:
    sequence: int
    content: pb.TrackRequest | LargeFrameSender
    has_frames: bool


class Conversation:
    """It outlives a connection: what a new server needs to go on is kept here."""

    def __init__(self, addresses: Sequence[str], name: str, options: StreamOptions) -> None:
        self._opening = opening_of(name, options)
        self.metadata = routing_metadata(name)
        self.opened = pb.Opened()
        self.weight = 1
        """How much of the window the last frame set takes. A large frame is read until it is answered."""
        self._encoder = FrameSetEncoder(
            options.get("channels", "bgr"),
            options.get("encoding", "raw" if all(map(is_loopback, addresses)) else "jpeg"),
        )
        self._file = CheckpointFile(path) if (path := options.get("checkpoint_file")) else None
        self._checkpoint = self._file.load() if self._file else None
        self._sent = self._answered = self._checkpoint.sequence if self._checkpoint else 0
        self._highest_id = 0
        self._unanswered: deque[_Sent] = deque()
        self._since_checkpoint: list[_Sent] = []
        """Answered ready detections. Tracked frames need no replay: each comes with a checkpoint."""
        self._in_transit: deque[int] = deque()
        self._waiting: _Sent | None = None
        self._lock = threading.Lock()
        self._post: Post = lambda _: None
        self._patience_s = options.get("reconnect_s", RECONNECT_S)
        self._failures, self._failing_since = 0, 0.0
        self._notices = [self._file.fault] if self._file and self._file.fault else []
        self._logged: deque[str] = deque(maxlen=64)

    def begin(self, post: Post) -> None:
        """Start on a new call, from the last checkpoint if there is one."""
        with self._lock:
            self._post, self._waiting = post, None
            self._in_transit.clear()
            request = pb.TrackRequest(open=self._opening)
            if self._checkpoint:
                resume = request.open.resume
                resume.checkpoint.CopyFrom(self._checkpoint)
                resume.answered_sequence, resume.highest_id = self._answered, self._highest_id
            post([request])
            for sent in (*self._since_checkpoint, *self._unanswered):
                self._offer(sent)

    def pause_s(self, error: UnavailableError) -> float:
        """How long to wait before calling again. Raises `error` once patience has run out."""
        if not self._failures:
            self._failing_since = time.monotonic()
        if time.monotonic() - self._failing_since >= self._patience_s:
            self._failures = 0  # A later call may try afresh.
            raise error
        if not self._failures:
            log.warning("%s; reconnecting", error)
        self._failures += 1
        return min(PAUSES_S[0] * 2 ** min(self._failures, 10), PAUSES_S[1]) * random.uniform(0.5, 1)

    def send(self, payload: Payload, time_s: CaptureTime) -> int:
        """Returns the frame set's sequence number."""
        sequence = self._sent + 1
        content: pb.TrackRequest | LargeFrameSender
        # The cameras of a site are taken whole, however large.
        if large := None if self.opened.cameras else as_large_frame(payload):
            time_us = microseconds(min(time_s.values()) if isinstance(time_s, Mapping) else time_s)
            content = LargeFrameSender(self._encoder, sequence, time_us, large)
        elif not isinstance(payload, np.ndarray | bytes | Mapping | Detections) and as_large_frame(payload):
            raise InputError("a stream with a site's cameras takes whole frames, not tiles")
        else:
            content = self._encoder.encode(sequence, payload, time_s)  # type: ignore[arg-type]
        with self._lock:
            self._sent = sequence
            self._unanswered.append(sent := _Sent(sequence, content, not isinstance(payload, Detections)))
            self.weight = self.opened.window if large else 1
            self._offer(sent)
        return sequence

    def read(self, response: pb.TrackResponse) -> Result | None:
        """The result in a response, if it holds one that is new."""
        with self._lock:
            match response.WhichOneof("kind"):
                case "result":
                    self._take_receipt(response.result.sequence)  # What was withheld gets no other.
                    return self._take_result(response)
                case "opened":
                    self._take_opened(response)
                case "received":
                    self._take_receipt(response.received.sequence)
                case "tiles_wanted":
                    for sent in self._unanswered:
                        if sent.sequence == response.tiles_wanted.sequence:
                            assert isinstance(sent.content, LargeFrameSender)
                            self._post(sent.content.answer(response.tiles_wanted))
        return None

    def end(self) -> None:
        """Send what still waits for credit, and store the last checkpoint."""
        with self._lock:
            self._take_receipt(self._sent)
            if self._file and self._checkpoint:
                self._file.save(self._checkpoint, urgent=True)

    def _offer(self, sent: _Sent) -> None:
        """In live mode, frames without credit wait here, where a newer one can take their place."""
        if stale := self._waiting:
            drop = pack_drop("overload", "a newer frame set came while this one waited to be sent")
            assert isinstance(stale.content, pb.TrackRequest)
            time_us = stale.content.frame_set.time_us
            stale.content = pb.TrackRequest(
                frame_set=pb.FrameSet(sequence=stale.sequence, time_us=time_us, withheld=drop)
            )
            stale.has_frames, self._waiting = False, None
            self._post([stale.content])
        if isinstance(sent.content, LargeFrameSender):
            self._post(sent.content.opening())
        elif not (sent.has_frames and self.opened.credit):
            self._post([sent.content])
        elif len(self._in_transit) < self.opened.credit:
            self._in_transit.append(sent.sequence)
            self._post([sent.content])
        else:
            self._waiting = sent

    def _take_receipt(self, sequence: int) -> None:
        while self._in_transit and self._in_transit[0] <= sequence:
            self._in_transit.popleft()
        if waiting := self._waiting:
            self._waiting = None
            self._offer(waiting)

    def _take_opened(self, response: pb.TrackResponse) -> None:
        self.opened = response.opened
        if self.opened.not_resumed:
            self._notices.append(f"the stream starts afresh, in a new epoch: {self.opened.not_resumed}")
            self._highest_id = 0
        self._take_checkpoint(response, urgent=True)

    def _take_result(self, response: pb.TrackResponse) -> Result | None:
        result, message = None, response.result
        if message.sequence > self._answered:
            result = unpack_result(message, self.opened.epoch)
            self._answered, self._failures = result.sequence, 0
            if self._notices:
                result, self._notices = replace(result, warnings=(*self._notices, *result.warnings)), []
            self._log(result.warnings)
            sent = self._unanswered.popleft()
            if self._opening.checkpoints and not (sent.has_frames or result.drop):
                self._since_checkpoint.append(sent)
        highest_id = int(result.tracks.ids.max(initial=0)) if result else 0
        self._take_checkpoint(response, urgent=highest_id > self._highest_id or bool(message.events))
        self._highest_id = max(self._highest_id, highest_id)
        return result

    def _take_checkpoint(self, response: pb.TrackResponse, urgent: bool) -> None:
        """It is on disk before the caller sees a new ID or event, so a restart cannot repeat either."""
        if response.HasField("checkpoint"):
            self._checkpoint = response.checkpoint
            covered = self._checkpoint.sequence
            self._since_checkpoint = [sent for sent in self._since_checkpoint if sent.sequence > covered]
            if self._file:
                self._file.save(self._checkpoint, urgent)

    def _log(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            if warning not in self._logged:
                self._logged.append(warning)
                log.warning("%s", warning)


class StreamDetails:
    """What the server said when the stream opened."""

    _conversation: Conversation

    @property
    def epoch(self) -> str:
        return self._conversation.opened.epoch

    @property
    def resumed(self) -> bool:
        """Whether it went on from a checkpoint."""
        return self._conversation.opened.resumed

    @property
    def model(self) -> str:
        return self._conversation.opened.model

    @property
    def cameras(self) -> list[str]:
        """The names that frames may carry; empty without a site, where one frame of any name is taken."""
        return list(self._conversation.opened.cameras)


def unless_dropped(result: Result) -> Result:
    if result.drop:
        raise DroppedError(result.drop.message, result.drop.reason)
    return result
