"""An RTSP, HTTP or USB camera, read by a thread of its own that reconnects for as long as it lives.

The address may hold a password, and FFmpeg repeats it in its errors. So only `label` and an error's
`strerror` are ever shown.
"""

import logging
import math
import re
import threading
import time
from collections.abc import Callable

import av

log = logging.getLogger("footfall")

SCHEMES = ("rtsp", "rtsps", "http", "https")
TIMEOUTS_S = (10.0, 5.0)
"""To open, and for each read."""
PAUSES_S = (0.25, 10.0)
MOST_LAG_S = 3.0
CLOCK_DRIFT = 0.002
_UNTIMED_FORMATS = {"mpjpeg", "mjpeg"}
"""FFmpeg makes up their timestamps."""
_OPTIONS = {"rtsp_transport": "tcp", "analyzeduration": "500000"}


def is_live(source: str) -> bool:
    return "://" in source or bool(re.fullmatch(r"/dev/(video\d+|v4l/.+)", source))


def label_of(address: str) -> str:
    """The scheme, host and port: a path or a query can hold a secret too."""
    scheme, found, rest = address.partition("://")
    if not found:
        return address
    # With an @ after a slash or a question mark, the host cannot be told from the secret.
    if re.search(r"[/?#].*@", rest):
        return f"{scheme}://…"
    return f"{scheme}://{re.split('[/?#]', rest.rpartition('@')[2])[0]}"


class CaptureClock:
    """A camera's timestamps on this machine's clock, by the frame that came with the least delay."""

    def __init__(self) -> None:
        self._offset_s, self._arrived_s = math.inf, 0.0

    def time_s(self, stamp_s: float, arrived_s: float) -> float:
        allowed_s = self._offset_s + CLOCK_DRIFT * (arrived_s - self._arrived_s)
        self._offset_s, self._arrived_s = min(allowed_s, arrived_s - stamp_s), arrived_s
        return stamp_s + self._offset_s


class LiveCamera:
    def __init__(self, name: str, address: str, deliver: Callable[[float, av.VideoFrame], None]) -> None:
        """`deliver` gets each frame with its capture time on the monotonic clock."""
        self.label = f"camera {name} ({label_of(address)})" if name else label_of(address)
        self._address, self._deliver = address, deliver
        self._stopped = threading.Event()
        self._fault: str | None = None
        threading.Thread(target=self._run, name="footfall-camera", daemon=True).start()

    def stop(self) -> None:
        """Returns at once. A read that hangs ends with its timeout."""
        self._stopped.set()

    def _run(self) -> None:
        pause_s = PAUSES_S[0]
        while True:
            started = time.monotonic()
            try:
                fault = self._read()
            except (av.FFmpegError, OSError) as error:
                fault = "it has gone silent" if isinstance(error, av.error.ExitError) else str(error.strerror)
            except Exception as error:
                fault = type(error).__name__
            if not self._stopped.is_set() and fault != self._fault:
                log.warning("%s gives no frames: %s; reconnecting", self.label, fault)
            lasted = self._fault is None and time.monotonic() - started > PAUSES_S[1]
            self._fault, pause_s = fault, PAUSES_S[0] if lasted else min(2 * pause_s, PAUSES_S[1])
            if self._stopped.wait(pause_s):
                return

    def _read(self) -> str:
        """Returns why it ended."""
        kind = None if "://" in self._address else "v4l2"
        with av.open(self._address, format=kind, options=_OPTIONS, timeout=TIMEOUTS_S) as container:
            if not container.streams.video:
                return "it sends no video"
            clock, timed = CaptureClock(), container.format.name not in _UNTIMED_FORMATS
            for packet in container.demux(container.streams.video[0]):
                if self._stopped.is_set():
                    break
                try:
                    frames = packet.decode()
                except av.InvalidDataError:
                    continue
                for frame in frames:
                    assert isinstance(frame, av.VideoFrame)
                    now = time.monotonic()
                    time_s = clock.time_s(frame.time, now) if timed and frame.pts is not None else now
                    if now - time_s > MOST_LAG_S:
                        return f"its frames have fallen over {MOST_LAG_S:g} s behind"
                    if self._fault:
                        log.warning("%s is back", self.label)
                        self._fault = None
                    self._deliver(time_s, frame)
        return "its stream has ended"
