"""The limits that the server states. The wire's own are in `footfall.wire.transport`."""

MAX_STREAMS = 1024
MAX_NAME_LENGTH = 128
MAX_FRAMES = 64
"""In one frame set."""
MAX_FRAME_PIXELS = 1 << 27
MAX_DETECTIONS = 200_000
MAX_EMBEDDING_LENGTH = 4096
OPEN_TIMEOUT_S = 10.0
