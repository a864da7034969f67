"""Pictures into an MP4 file that browsers play, each shown at its capture time."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from footfall.files.video.scenes import BoxScene, FloorScene, empty_scene
from footfall.results import Result
from footfall.site import Layout

_TICKS_PER_S = 90_000
_LONGEST_PAUSE_S = 3600  # MP4 cannot hold one picture for more than a few hours.
_KEYFRAME_EVERY = 120
_BT601 = 6  # FFmpeg's number for the matrix that OpenCV converts with.


class VideoWriter:
    """A dropped frame set adds no picture: the one before it stays on screen."""

    needs_images = True

    def __init__(self, path: Path, fps: float, site: Layout | None) -> None:
        self._path, self._fps, self._site = path, fps, site
        self._scene: BoxScene | FloorScene | None = None
        self._encoder: _Encoder | None = None

    def write(self, frame: int, result: Result, images: Mapping[str, np.ndarray] | None = None) -> None:
        if result.drop:
            return
        images = images or {}
        if self._scene is None:
            self._scene = (
                FloorScene(self._site, images)
                if result.tracks.boxes is None
                else BoxScene(images, self._site)
            )
        self._add(self._scene.draw(frame, result, images), result.time_s)

    def close(self, *, completed: bool) -> None:
        if completed and self._encoder is None:
            self._add(empty_scene(), 0.0)
        if self._encoder is not None:
            self._encoder.close()

    def _add(self, picture: np.ndarray, time_s: float) -> None:
        if self._encoder is None:
            self._encoder = _Encoder(self._path, self._fps, picture.shape[1], picture.shape[0])
        self._encoder.add(picture, time_s)


class _Encoder:
    def __init__(self, path: Path, fps: float, width: int, height: int) -> None:
        # Fragments keep the file playable if the process is killed; closing turns it into a plain MP4.
        options = {"movflags": "hybrid_fragmented+frag_keyframe", "flush_packets": "1"}
        self._container = av.open(str(path.absolute()), "w", format="mp4", options=options)
        rate = Fraction(min(max(fps, 0.001), 1000)).limit_denominator(1001)
        # One thread and a fast preset: the detector needs the processor more.
        settings = {"preset": "ultrafast", "crf": "23", "threads": "1", "g": str(_KEYFRAME_EVERY)}
        self._stream = self._container.add_stream("libx264", rate, settings)
        self._stream.width, self._stream.height, self._stream.pix_fmt = width, height, "yuv420p"
        self._stream.time_base = self._stream.codec_context.time_base = Fraction(1, _TICKS_PER_S)
        self._stream.codec_context.colorspace = _BT601
        self._last_time_s: float | None = None
        self._elapsed_s = 0.0

    def add(self, picture: np.ndarray, time_s: float) -> None:
        if self._last_time_s is not None:
            self._elapsed_s += min(max(time_s - self._last_time_s, 0.001), _LONGEST_PAUSE_S)
        self._last_time_s = time_s
        planes = np.asarray(cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), np.uint8)
        frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        frame.pts, frame.time_base = round(self._elapsed_s * _TICKS_PER_S), Fraction(1, _TICKS_PER_S)
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode(None))
