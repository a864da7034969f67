"""gRPC settings that both ends must agree on, and gRPC's errors as Footfall's."""

from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from footfall.errors import UnavailableError, error_for_status

DEFAULT_ADDRESS = "localhost:50051"
MAX_FRAME_PIXELS = 1 << 27
"""Of a frame that is sent whole."""
MAX_FRAME_SET_BYTES = 128 << 20
# gRPC ends the whole stream on a message past this, so it lies well above the limit that costs one frame set.
MAX_MESSAGE_BYTES = 2 * MAX_FRAME_SET_BYTES
KEEPALIVE_MS = 10_000

_BOTH_ENDS = [
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.keepalive_time_ms", KEEPALIVE_MS),
    ("grpc.keepalive_timeout_ms", 2 * KEEPALIVE_MS),
    ("grpc.http2.max_pings_without_data", 0),
]
SERVER_OPTIONS = [
    *_BOTH_ENDS,
    ("grpc.http2.min_ping_interval_without_data_ms", KEEPALIVE_MS // 2),
    # On by default, which lets a second server share the port and split the streams.
    ("grpc.so_reuseport", 0),
]
CHANNEL_OPTIONS = [
    *_BOTH_ENDS,
    # gRPC would obey http_proxy, and so send a site's frames to whatever that names.
    ("grpc.enable_http_proxy", 0),
    # Otherwise a new client inherits the reconnection backoff of every earlier one.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.max_reconnect_backoff_ms", 1000),
]


def is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0]
    return host in ("localhost", "[::1]") or host.startswith("127.")


@contextmanager
def translated_errors(address: str) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        if error.code() is grpc.StatusCode.UNAVAILABLE:
            raise UnavailableError(f"the server at {address} is unavailable: {error.details()}") from None
        raise error_for_status(error.code().name, error.details() or "") from None
