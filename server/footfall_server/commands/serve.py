"""`footfall serve`."""

import json
import logging
import os
import signal
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from footfall.errors import FootfallError, InputError
from footfall.local import GENERAL_DETECTOR, NO_MODEL
from footfall_server.commands.options import DeviceOption
from footfall_server.detection.devices import Device

if TYPE_CHECKING:
    from footfall_server.detection.hosts import Host

log = logging.getLogger(__name__)

_ACCESS, _SCALE = "Access", "Scale"


def _option(name: str, text: str, panel: str | None = None, **more: Any) -> typer.models.OptionInfo:
    variable = f"FOOTFALL_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, help=text, rich_help_panel=panel, **more)


def serve(
    model: Annotated[
        list[str] | None,
        _option(
            "model",
            "A package's folder or an installed model's name; repeat it for several. "
            f"Default: the general person detector. `{NO_MODEL}` serves ready detections only.",
        ),
    ] = None,
    listen: Annotated[str, _option("listen", "The gRPC address.", metavar="HOST:PORT")] = "127.0.0.1:50051",
    http: Annotated[
        str, _option("http", "The address of the viewer, /metrics and /healthz.", metavar="HOST:PORT")
    ] = "127.0.0.1:9464",
    device: DeviceOption = Device.AUTO,
    pictures: Annotated[bool, _option("pictures", "Let the viewer show the cameras' pictures.")] = False,
    idle_timeout: Annotated[
        float, _option("idle-timeout", "Seconds until an idle stream ends.", min=0.1)
    ] = 300,
    log_format: Annotated[
        Literal["json", "text"] | None, _option("log-format", "Default: text on a terminal, else json.")
    ] = None,
    token: Annotated[
        str | None,
        _option("token", "The bearer token. Other users can see a flag: prefer the variable.", _ACCESS),
    ] = None,
    token_file: Annotated[Path | None, _option("token-file", "A file that holds the token.", _ACCESS)] = None,
    tls_cert: Annotated[Path | None, _option("tls-cert", "The certificate chain, as PEM.", _ACCESS)] = None,
    tls_key: Annotated[Path | None, _option("tls-key", "Its private key, as PEM.", _ACCESS)] = None,
    tls_client_ca: Annotated[
        Path | None, _option("tls-client-ca", "Admit only clients certified by this authority.", _ACCESS)
    ] = None,
    allow_unauthenticated: Annotated[
        bool, _option("allow-unauthenticated", "Listen beyond loopback, and admit everyone.", _ACCESS)
    ] = False,
    batch: Annotated[
        int | None,
        _option(
            "batch", "Streams' frames in one run. Default: 1 on a CPU, 4 on a GPU.", _SCALE, min=1, max=64
        ),
    ] = None,
    ray: Annotated[
        str | None, _option("ray", "Run the models on this Ray cluster.", _SCALE, metavar="ADDRESS")
    ] = None,
    ray_workers: Annotated[
        int | None, _option("ray-workers", "Default: one for each GPU, or else each node.", _SCALE, min=1)
    ] = None,
    supervised: Annotated[bool, typer.Option(hidden=True, help="Started by `local_server`.")] = False,
) -> None:
    """Run the tracking server until SIGTERM or Ctrl-C."""
    import asyncio

    from footfall_server.detection.catalog import find_package
    from footfall_server.service.security import Security
    from footfall_server.service.server import Server, split_address

    _set_up_logs(log_format or ("text" if supervised or sys.stderr.isatty() else "json"), supervised)
    if supervised:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        if token and token_file:
            raise InputError("give either a token or --token-file")
        token = token_file.read_text(encoding="utf-8-sig", errors="replace") if token_file else token
        security = Security(token, tls_cert, tls_key, tls_client_ca, allow_unauthenticated)
        for address in listen, http:
            split_address(address)
            security.check_address(address)
        host = _host(device, batch, ray, ray_workers)
        packages = [find_package(name) for name in model or [GENERAL_DETECTOR] if name != NO_MODEL]

        async def run() -> None:
            server, stop = Server(security, pictures, idle_timeout), asyncio.Event()
            async with server.listening(listen, http) as addresses:
                await server.warm_up(packages, host)
                for number in (signal.SIGTERM, signal.SIGINT):
                    asyncio.get_running_loop().add_signal_handler(number, stop.set)
                viewer = f"http{'s' if tls_cert else ''}://{addresses.http}/"
                log.info("ready: gRPC on %s, the viewer on %s", addresses.grpc, viewer, extra=vars(addresses))
                if supervised:
                    print(json.dumps(vars(addresses)), flush=True)
                await stop.wait()
                log.info("draining")

        asyncio.run(run())
    except FootfallError as error:
        if not supervised:
            raise
        print(json.dumps({"error": str(error), "status": error.status}), flush=True)


def _set_up_logs(log_format: str, supervised: bool) -> None:
    from pythonjsonlogger.json import JsonFormatter

    handler = logging.StreamHandler()
    if log_format == "json":
        names = {"levelname": "level", "name": "logger"}
        handler.setFormatter(
            JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp=True)
        )
    logging.basicConfig(
        format="%(message)s" if supervised else "%(asctime)s %(levelname)s %(message)s", handlers=[handler]
    )
    # A supervisor hears of the rest through its results.
    logging.getLogger("footfall_server").setLevel(logging.WARNING if supervised else logging.INFO)


def _host(device: Device, batch: int | None, ray: str | None, ray_workers: int | None) -> "Host":
    if ray:
        from footfall_server.detection.cluster import Cluster

        return Cluster(ray, device, batch, ray_workers)
    from footfall_server.detection.hosts import Host
    from footfall_server.detection.runtime import choose_device

    return Host(choose_device(device), batch)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    # The whole session, which may hold a model conversion too.
    os.killpg(os.getpid(), signal.SIGTERM)
