"""Who may call: TLS, client certificates and a bearer token, alike on both ports."""

import hmac
import logging
import ssl
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import grpc
from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler

from footfall.errors import InputError
from footfall.wire.transport import bearer, is_loopback

log = logging.getLogger(__name__)

SHORTEST_TOKEN = 16
OPEN_METHOD = "/grpc.health.v1.Health/Check"
OPEN_PATH = "/healthz"


@dataclass(frozen=True)
class Security:
    token: str | None = field(default=None, repr=False)
    cert: Path | None = None
    key: Path | None = None
    client_ca: Path | None = None
    allow_unauthenticated: bool = False

    def __post_init__(self) -> None:
        if self.token is not None and (len(self.token.strip()) < SHORTEST_TOKEN or not bearer(self.token)):
            raise InputError(
                f"the token needs at least {SHORTEST_TOKEN} characters; try `openssl rand -hex 24`"
            )
        if bool(self.cert) != bool(self.key) or (self.client_ca and not self.cert):
            raise InputError("TLS needs both --tls-cert and --tls-key, and --tls-client-ca needs TLS")
        self.http_context()

    def check_address(self, address: str) -> None:
        if is_loopback(address):
            return
        if not (self.token or self.client_ca or self.allow_unauthenticated):
            raise InputError(
                f"{address} is open to the network, and anyone there could watch and use the server. Set "
                "FOOTFALL_TOKEN, --token-file or --tls-client-ca; or say --allow-unauthenticated"
            )
        if not self.cert:
            log.warning("%s is open to the network without TLS", address)

    def listen(self, server: grpc.aio.Server, address: str) -> int:
        if not (self.cert and self.key):
            return server.add_insecure_port(address)
        authority = self.client_ca.read_bytes() if self.client_ca else None
        pair = self.key.read_bytes(), self.cert.read_bytes()
        return server.add_secure_port(
            address, grpc.ssl_server_credentials([pair], authority, bool(authority))
        )

    def http_context(self) -> ssl.SSLContext | None:
        if not self.cert:
            return None
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(self.cert, self.key, password=b"")
            if self.client_ca:
                context.load_verify_locations(self.client_ca)
                context.verify_mode = ssl.CERT_OPTIONAL  # A probe has none; `guard` asks the rest for theirs.
        except OSError as error:
            raise InputError(
                f"the TLS files are missing, encrypted, not PEM, or not a pair: {error}"
            ) from None
        return context

    def admits(self, authorization: str) -> bool:
        return not self.token or hmac.compare_digest(
            authorization.encode(errors="replace"), bearer(self.token).encode()
        )

    def guard(self, address: str) -> Callable:
        """For the HTTP port. A browser gives the token as the password, under any user name."""
        by_host = is_loopback(address) and not (self.token or self.client_ca or self.allow_unauthenticated)

        @web.middleware
        async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
            if request.path == OPEN_PATH:
                return await handler(request)
            # A web page can point its own name at 127.0.0.1, and would then read this port as its own.
            if by_host and not (is_loopback(request.host) or is_loopback(f"{request.host}:0")):
                raise web.HTTPForbidden(text="without authentication, this port answers only as localhost\n")
            if self.client_ca and not request.get_extra_info("peercert"):
                raise web.HTTPForbidden(text="a client certificate is needed\n")
            authorization = request.headers.get("Authorization", "")
            with suppress(ValueError):
                authorization = f"Bearer {BasicAuth.decode(authorization).password}"
            if not self.admits(authorization):
                challenge = {"WWW-Authenticate": 'Basic realm="Footfall: the token is the password"'}
                raise web.HTTPUnauthorized(headers=challenge, text="the token is missing or wrong\n")
            return await handler(request)

        return middleware


class TokenCheck(grpc.aio.ServerInterceptor):
    """Refuses a call before any of its messages is read."""

    def __init__(self, security: Security) -> None:
        self._security = security

    async def intercept_service(self, continuation: Callable[[Any], Awaitable[Any]], details: Any) -> Any:
        authorization = dict(details.invocation_metadata).get("authorization", "")
        if details.method == OPEN_METHOD or self._security.admits(authorization):
            return await continuation(details)
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(_: object, context: Any) -> Any:
    await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is missing or wrong")
