"""The servers that a client may call, and how it proves who it is."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import grpc

from footfall.errors import InputError
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub
from footfall.wire.transport import CHANNEL_OPTIONS, Metadata, bearer, is_loopback

log = logging.getLogger("footfall")


@dataclass(frozen=True)
class Tls:
    """PEM files. Without `ca`, public authorities are trusted; `cert` and `key` are for mutual TLS."""

    ca: Path | str | None = None
    cert: Path | str | None = None
    key: Path | str | None = None

    def credentials(self) -> grpc.ChannelCredentials:
        if bool(self.cert) != bool(self.key):
            raise InputError("mutual TLS needs both a certificate and its key")
        ca, key, cert = (Path(path).read_bytes() if path else None for path in (self.ca, self.key, self.cert))
        return grpc.ssl_channel_credentials(ca, key, cert)


@dataclass(frozen=True)
class Endpoint:
    address: str
    channel: Any
    stub: TrackerServiceStub


class Endpoints:
    def __init__(
        self, addresses: str | Sequence[str], token: str | None, tls: Tls | None, api: ModuleType
    ) -> None:
        """`api` is `grpc` or `grpc.aio`."""
        names = [name.strip() for name in (addresses.split(",") if isinstance(addresses, str) else addresses)]
        if not names or not all(names):
            raise InputError("a server's address is HOST:PORT")
        if token and not tls and not all(map(is_loopback, names)):
            log.warning("without TLS, the token and the frames cross the network unencrypted")
        self.addresses = names
        self.metadata: Metadata = (("authorization", bearer(token)),) if token else ()
        channels = [
            api.secure_channel(name, tls.credentials(), CHANNEL_OPTIONS)
            if tls
            else api.insecure_channel(name, CHANNEL_OPTIONS)
            for name in names
        ]
        self.all = [
            Endpoint(*pair, TrackerServiceStub(pair[1])) for pair in zip(names, channels, strict=True)
        ]

    def after(self, failed: Endpoint) -> Endpoint:
        return self.all[(self.all.index(failed) + 1) % len(self.all)]
