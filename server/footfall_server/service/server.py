"""The server's life: listen, warm up, serve, drain."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import grpc
from aiohttp import web
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from footfall.errors import InputError
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import add_TrackerServiceServicer_to_server
from footfall.wire.transport import SERVER_OPTIONS
from footfall_server import tracking
from footfall_server.detection.fusion import rig
from footfall_server.detection.hosts import Host
from footfall_server.detection.models import Model, load_model
from footfall_server.detection.package import Package
from footfall_server.service.engine import Engine
from footfall_server.service.http import build_app
from footfall_server.service.metrics import Metrics
from footfall_server.service.security import Security, TokenCheck
from footfall_server.service.servicer import Servicer
from footfall_server.viewer.routes import Viewer

log = logging.getLogger(__name__)

SERVICE = pb.DESCRIPTOR.services_by_name["TrackerService"].full_name
# Under the 10 s after which Docker kills a container that it has asked to stop.
DRAIN_S = 8.0
LINGER_S = 0.15
SLOW_START_S = 4.0


@dataclass(frozen=True)
class Addresses:
    grpc: str
    http: str


class Server:
    def __init__(self, security: Security, pictures: bool, idle_s: float) -> None:
        self._security, self._idle_s = security, idle_s
        self._metrics = Metrics()
        self._engine = Engine(self._metrics, self._publish_health)
        self._servicer = Servicer(self._engine)
        self._viewer = Viewer(self._servicer.streams, self._engine, pictures)
        self._health = health.aio.HealthServicer()
        self._tasks: set[asyncio.Task] = set()
        self._metrics.ready.set_function(lambda: self._trouble() is None)

    @asynccontextmanager
    async def listening(self, grpc_address: str, http_address: str) -> AsyncIterator[Addresses]:
        """Probes are answered from here on; streams are refused until `warm_up` has ended."""
        async with AsyncExitStack() as stack:
            stack.callback(self._engine.close)
            self._publish_health()
            http = await self._listen_http(stack, http_address)
            addresses = Addresses(await self._listen_grpc(stack, grpc_address), http)
            stack.push_async_callback(self._drain)
            stack.callback(asyncio.create_task(self._metrics.keep_rates()).cancel)
            stack.callback(asyncio.create_task(self._servicer.end_idle_streams(self._idle_s)).cancel)
            yield addresses

    async def warm_up(self, packages: Sequence[Package], host: Host) -> None:
        fuses = any(package.manifest.kind == "boxes" for package in packages)
        trackers = asyncio.ensure_future(asyncio.to_thread(_compile, fuses))
        for package in packages:
            self._engine.add(await asyncio.to_thread(_load_warm, package, host))
        if (await asyncio.wait([trackers], timeout=SLOW_START_S))[1]:
            log.warning("compiling the trackers, which takes up to a minute and happens once")
        await trackers
        # What exists by now lasts, and a full collection of it would stall every stream.
        gc.collect()
        gc.freeze()
        self._servicer.refusal = None
        await asyncio.gather(*self._publish_health())

    async def _drain(self) -> None:
        answering = self._servicer.drain()
        self._publish_health()
        if answering:
            await asyncio.wait(answering, timeout=DRAIN_S)
            # Closing a socket that a client still writes to can destroy the last answers on their way.
            await asyncio.sleep(LINGER_S)

    def _trouble(self) -> str | None:
        return self._servicer.refusal or (None if self._engine.healthy else "a model keeps failing")

    def _publish_health(self) -> set[asyncio.Task]:
        answers = health_pb2.HealthCheckResponse
        for service in ("", SERVICE):
            task = asyncio.create_task(
                self._health.set(service, answers.NOT_SERVING if self._trouble() else answers.SERVING)
            )
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return self._tasks

    async def _listen_grpc(self, stack: AsyncExitStack, address: str) -> str:
        host, _ = split_address(address)
        checks = [TokenCheck(self._security)] if self._security.token else None
        server = grpc.aio.server(options=SERVER_OPTIONS, interceptors=checks)
        add_TrackerServiceServicer_to_server(self._servicer, server)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        reflection.enable_server_reflection([SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
        try:
            port = self._security.listen(server, address)
        except RuntimeError:
            raise _cannot_listen(address, "--listen") from None
        await server.start()
        stack.push_async_callback(server.stop, 0.5)
        return f"{host}:{port}"

    async def _listen_http(self, stack: AsyncExitStack, address: str) -> str:
        host, port = split_address(address)
        app = build_app(self._metrics, self._trouble, self._viewer, self._security.guard(address))
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(
                runner, host.strip("[]"), port, ssl_context=self._security.http_context()
            ).start()
        except OSError:
            raise _cannot_listen(address, "--http") from None
        return f"{host}:{runner.addresses[0][1]}"


def _compile(fusion_too: bool) -> None:
    tracking.warm_up()
    if fusion_too:
        rig.warm_up()


def _load_warm(package: Package, host: Host) -> Model:
    model = load_model(package, host)
    seconds = model.warm_up()
    facts = {"model": model.name, "device": model.device, "precision": model.precision}
    log.info("model %s runs on %s in %s; warmed up in %.1f s", *facts.values(), seconds, extra=facts)
    return model


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise InputError(f"{address!r} is not HOST:PORT, such as 127.0.0.1:50051")
    return host, int(port)


def _cannot_listen(address: str, flag: str) -> InputError:
    return InputError(
        f"cannot listen on {address}: it is in use, or not this machine's. Choose another with {flag}"
    )
