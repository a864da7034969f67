"""A stream's latest checkpoint on the gateway's disk."""

import time
from pathlib import Path

from google.protobuf.message import DecodeError

from footfall.errors import InputError
from footfall.files.whole import write_whole
from footfall.v1 import tracker_pb2 as pb

SIGNATURE = b"Footfall checkpoint\n"
SAVE_EVERY_S = 1.0


class CheckpointFile:
    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        self._saved_at = -SAVE_EVERY_S
        self.fault: str | None = None

    def load(self) -> pb.Checkpoint | None:
        data = self._path.read_bytes() if self._path.exists() else b""
        if data and not data.startswith(SIGNATURE):
            raise InputError(f"{self._path} is not a stream's checkpoint, and would be overwritten")
        try:
            return pb.Checkpoint.FromString(data.removeprefix(SIGNATURE)) if data else None
        except DecodeError:
            self.fault = f"the stream starts afresh, in a new epoch: {self._path} is damaged"
            return None

    def save(self, checkpoint: pb.Checkpoint, urgent: bool) -> None:
        if urgent or time.monotonic() - self._saved_at >= SAVE_EVERY_S:
            write_whole(self._path, SIGNATURE + checkpoint.SerializeToString())
            self._saved_at = time.monotonic()
