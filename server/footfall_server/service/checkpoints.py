"""A stream's state as a Checkpoint message, and the checks that it passes on its way back."""

import math
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from footfall.errors import InputError, LimitError
from footfall.v1 import tracker_pb2 as pb
from footfall_server.service.limits import MAX_CHECKPOINT_ARRAYS, MAX_CHECKPOINT_BYTES

FORMAT_VERSION = 1
_TYPES = ("i8", "f4", "f8")
_MOST_AXES = 3


class Arrays(dict[str, np.ndarray]):
    def __missing__(self, name: str) -> np.ndarray:
        raise InputError(f"the checkpoint has no array called {name}")

    def under(self, prefix: str) -> "Arrays":
        return Arrays(
            {name.removeprefix(prefix): one for name, one in self.items() if name.startswith(prefix)}
        )


def pack(arrays: Mapping[str, ArrayLike], into: pb.Checkpoint) -> None:
    crc = 0
    for name, values in arrays.items():
        array = np.asarray(values)
        data = array.tobytes()
        into.arrays.add(name=name, type=array.dtype.str[1:], shape=array.shape, data=data)
        crc = zlib.crc32(data, crc)
    into.format_version, into.crc32 = FORMAT_VERSION, crc


def unpack(checkpoint: pb.Checkpoint) -> Arrays:
    if checkpoint.format_version != FORMAT_VERSION:
        raise InputError(
            f"the checkpoint has format {checkpoint.format_version}; this server reads {FORMAT_VERSION}"
        )
    if len(checkpoint.arrays) > MAX_CHECKPOINT_ARRAYS or checkpoint.ByteSize() > MAX_CHECKPOINT_BYTES:
        raise LimitError(
            f"the checkpoint is past the limit of {MAX_CHECKPOINT_BYTES >> 20} MiB "
            f"or {MAX_CHECKPOINT_ARRAYS} arrays"
        )
    arrays, crc = Arrays(), 0
    for array in checkpoint.arrays:
        data, shape = array.data, array.shape[: _MOST_AXES + 1]
        sound = array.type in _TYPES and len(shape) <= _MOST_AXES and max(shape, default=0) < 1 << 20
        if not sound or math.prod(shape) * int(array.type[1]) != len(data):
            raise InputError(f"the checkpoint's array {array.name[:100]!r} is malformed")
        arrays[array.name] = np.frombuffer(data, f"<{array.type}").reshape(shape)
        if not np.isfinite(arrays[array.name]).all():
            raise InputError(f"the checkpoint's array {array.name[:100]!r} is not finite")
        crc = zlib.crc32(data, crc)
    if crc != checkpoint.crc32:
        raise InputError("the checkpoint is damaged: its checksum is wrong")
    return arrays
