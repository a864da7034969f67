"""gRPC settings that both ends must agree on, and gRPC's errors as Footfall's."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

import grpc

from footfall.errors import InputError, UnavailableError, error_for_status

Metadata = tuple[tuple[str, str], ...]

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
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]
# What gRPC reports when a proxy loses its server in mid-stream.
_BROKEN_OFF = re.compile("RST_STREAM|Stream removed|missing status")


def is_loopback(address: str) -> bool:
    """Of HOST:PORT."""
    host = address.rpartition(":")[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def bearer(token: str) -> str:
    if not re.fullmatch(r"[!-~]+", token := token.strip()):
        raise InputError("a token is made of ASCII letters, digits and punctuation")
    return f"Bearer {token}"


def routing_metadata(stream: str) -> Metadata:
    """Lets a proxy send a stream, its reopenings and its watchers to one server."""
    return (("footfall-stream", quote(stream[:256], errors="replace")),)


@contextmanager
def translated_errors(address: str) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        if error.code() is grpc.StatusCode.UNAVAILABLE or (
            error.code().name in ("INTERNAL", "UNKNOWN", "CANCELLED")
            and _BROKEN_OFF.search(error.details() or "")
        ):
            raise UnavailableError(f"the server at {address} is unavailable: {error.details()}") from None
        raise error_for_status(error.code().name, error.details() or "") from None
