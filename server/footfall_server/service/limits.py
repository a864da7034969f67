"""The limits that the server states. The wire's own are in `footfall.wire.transport`."""

from footfall.errors import DroppedError

MAX_STREAMS = 1024
MAX_NAME_LENGTH = 128
MAX_WATCHERS = 1024
MAX_STREAM_SERIES = 10_000
MAX_CHECKPOINT_BYTES = 128 << 20
MAX_CHECKPOINT_ARRAYS = 100
OPEN_TIMEOUT_S = 10.0

# Of one frame set.
MAX_FRAMES = 64
MAX_DETECTIONS = 200_000
MAX_EMBEDDING_LENGTH = 4096
MAX_LARGE_FRAME_SIDE_PX = 1 << 18
MAX_LARGE_FRAME_PIXELS = 1 << 32
MAX_TILES = 100_000
MAX_TILE_PIXELS = 1 << 25
MAX_TILE_LAYERS = 32
"""The tiles' regions together, over the frame's area."""
MAX_UNASKED_TILE_BYTES = 512 << 20


def at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise DroppedError(f"the frame set has {count:,} {what}, past the limit of {limit:,}", "too_large")
