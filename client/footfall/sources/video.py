"""A video file. Its frames count from 1."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.sources.capture import ALL_FRAMES, Capture
from footfall.sources.rates import ASSUMED_FPS

log = logging.getLogger("footfall")


def upright_pixels(frame: av.VideoFrame) -> np.ndarray:
    """Phones store frames as the sensor lies, with a note of how to turn them."""
    return np.ascontiguousarray(np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90)))


class VideoFile:
    """Times are the file's own, which may be uneven, unless `fps` overrules them."""

    def __init__(self, path: Path, fps: float | None = None, frames: FrameRange = ALL_FRAMES) -> None:
        self.path = path
        self._frames = frames
        self._own_times = fps is None
        with self._open() as container:
            if not container.streams.video:
                raise InputError(f"{path} holds no video")
            stream = container.streams.video[0]
            # Some containers state only a duration.
            own_fps = float(stream.average_rate or stream.guessed_rate or ASSUMED_FPS)
            length = stream.frames or round((container.duration or 0) / av.time_base * own_fps)
        self.fps = fps or own_fps
        self.numbers: Sequence[int] = range(max(1, frames.first), min(length, frames.last) + 1)
        self.count = len(self.numbers) if length else None

    def __iter__(self) -> Iterator[Capture[np.ndarray]]:
        start_s = None
        for number, frame in self._decoded():
            if number > self._frames.last:
                return
            time_s = number / self.fps
            if self._own_times and frame.pts is not None:
                start_s = frame.time - time_s if start_s is None else start_s
                time_s = frame.time - start_s
            if number in self._frames:
                yield Capture(number, time_s, upright_pixels(frame))

    def _decoded(self) -> Iterator[tuple[int, av.VideoFrame]]:
        """A damaged packet costs its own frame, whose number is skipped so that later ones keep theirs."""
        number = packets = damaged = 0
        with self._open() as container:
            stream = container.streams.video[0]
            try:
                for packet in container.demux(stream):
                    packets += packet.size > 0
                    try:
                        for frame in packet.decode():
                            number += 1
                            yield number, frame
                    except av.InvalidDataError:
                        number, damaged = number + 1, damaged + 1
            except av.FFmpegError as error:
                log.warning("%s cannot be read past frame %d: %s", self.path, number, error.strerror)
            if packets < stream.frames:
                log.warning("%s is cut short: it has %d of its %d frames", self.path, packets, stream.frames)
        if damaged:
            log.warning("%s has %d damaged frames, which were left out", self.path, damaged)

    def _open(self) -> av.container.InputContainer:
        try:
            # An absolute path, so that a colon in the name is not taken for a protocol.
            return av.open(str(self.path.absolute()))
        except av.FFmpegError as error:
            raise InputError(f"{self.path} cannot be read as a video: {error.strerror}") from None
