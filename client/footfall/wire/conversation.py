"""One stream's messages without any input or output, shared by the blocking and the asyncio client."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal, TypedDict, get_args

from footfall.errors import DroppedError, InputError, UnavailableError
from footfall.results import Result
from footfall.site import Site
from footfall.tiles import LargeFrame, TiledFrame
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import unpack_result
from footfall.wire.frame_sets import CaptureTime, Channels, Encoding, FrameSetEncoder, Payload, microseconds
from footfall.wire.large_frames import LargeFrameSender, as_large_frame
from footfall.wire.transport import is_loopback

log = logging.getLogger("footfall")

Requests = Iterable[pb.TrackRequest]
Preset = Literal["default", "paper"]
Mode = Literal["replay", "live"]


class StreamOptions(TypedDict, total=False):
    model: str
    """A detector that the server has loaded. Default: its first."""
    site: Site | Path | str | None
    """For a floor model: some or all of its cameras, under your names. Default: the model's own site."""
    embedding_model: str
    tracker: Preset
    mode: Mode
    """`replay` (default) slows the sender to the detector's pace; `live` drops what would wait."""
    channels: Channels
    """The order of an array's channels. Default: `bgr`, as OpenCV reads them."""
    encoding: Encoding
    """How arrays travel. Default: `raw` to a server on this machine, else `jpeg`."""


class Conversation:
    def __init__(
        self, address: str, name: str, options: StreamOptions, post: Callable[[Requests], None]
    ) -> None:
        """`post` queues messages for sending: a list, or an iterator that takes time to make each."""
        _check(options)
        site = options.get("site")
        site = Site.load(Path(site)) if isinstance(site, Path | str) else site
        self.address = address
        opening = pb.TrackRequest(
            open=pb.Open(
                stream=name,
                model=options.get("model"),
                site_toml=site.to_toml() if site else "",
                embedding_model=options.get("embedding_model"),
                tracker=f"TRACKER_PRESET_{options.get('tracker', 'default').upper()}",
                mode=f"MODE_{options.get('mode', 'replay').upper()}",
            )
        )
        self.opened = pb.Opened()
        self._post = post
        self._sent = 0
        self._large: LargeFrameSender | None = None
        self._encoder = FrameSetEncoder(
            options.get("channels", "bgr"), options.get("encoding", "raw" if is_loopback(address) else "jpeg")
        )
        self._logged: deque[str] = deque(maxlen=64)
        post([opening])

    def send(self, payload: Payload, time_s: CaptureTime) -> int:
        """Returns the frame set's sequence number."""
        sequence = self._sent + 1
        # A floor model takes its frames whole, however large.
        large = (
            payload
            if isinstance(payload, TiledFrame)
            else None
            if self.opened.cameras
            else as_large_frame(payload)
        )
        if large:
            time_us = microseconds(min(time_s.values()) if isinstance(time_s, Mapping) else time_s)
            self._large = LargeFrameSender(self._encoder, sequence, large)
            self._post(self._large.opening(time_us))
        elif isinstance(payload, TiledFrame | LargeFrame):
            raise InputError(f"model {self.opened.model} takes whole frames from its cameras, not tiles")
        else:
            self._post([self._encoder.encode(sequence, payload, time_s)])
            self._large = None
        self._sent = sequence
        return sequence

    @property
    def weight(self) -> int:
        """How much of the window the last frame set takes. A large frame is read until it is answered."""
        return self.opened.window if self._large else 1

    def read(self, response: pb.TrackResponse | None) -> Result | None:
        """The result in a response, if it holds one."""
        if response is None:
            raise UnavailableError(f"the stream to {self.address} has ended")
        if response.HasField("opened"):
            self.opened = response.opened
        elif self._large and response.tiles_wanted.sequence == self._large.sequence:
            self._post(self._large.answer(response.tiles_wanted))
        if not response.HasField("result"):
            return None
        result = unpack_result(response.result, self.opened.epoch)
        for warning in result.warnings:
            if warning not in self._logged:
                self._logged.append(warning)
                log.warning("%s", warning)
        return result


class StreamDetails:
    """What the server said when the stream opened."""

    _conversation: Conversation

    @property
    def epoch(self) -> str:
        return self._conversation.opened.epoch

    @property
    def model(self) -> str:
        return self._conversation.opened.model

    @property
    def cameras(self) -> list[str]:
        """The names that frames may carry; empty for a box detector, which takes one frame of any name."""
        return list(self._conversation.opened.cameras)


def unless_dropped(result: Result) -> Result:
    if result.drop:
        raise DroppedError(result.drop.message, result.drop.reason)
    return result


def _check(options: StreamOptions) -> None:
    for name, value in options.items():
        if name not in StreamOptions.__annotations__:
            raise TypeError(
                f"stream() has no option {name!r}; it has {', '.join(StreamOptions.__annotations__)}"
            )
        kind = StreamOptions.__annotations__[name]
        if kind in (Preset, Mode, Channels, Encoding) and value not in get_args(kind):
            raise InputError(f"{name} must be one of {', '.join(get_args(kind))}, not {value!r}")
