"""`footfall serve`."""

import json
import logging
import os
import signal
import sys
import threading
from typing import Annotated

import typer

from footfall.errors import FootfallError
from footfall.local import GENERAL_DETECTOR, NO_MODEL
from footfall_server.commands.options import DeviceOption
from footfall_server.detection.devices import Device

log = logging.getLogger(__name__)


def serve(
    model: Annotated[
        list[str] | None,
        typer.Option(
            envvar="FOOTFALL_MODEL",
            help="A package's folder or an installed model's name; repeat it for several. "
            f"Default: the general person detector. `{NO_MODEL}` serves ready detections only.",
        ),
    ] = None,
    listen: Annotated[
        str, typer.Option(envvar="FOOTFALL_LISTEN", metavar="HOST:PORT", help="The gRPC address.")
    ] = "127.0.0.1:50051",
    http: Annotated[
        str,
        typer.Option(
            envvar="FOOTFALL_HTTP", metavar="HOST:PORT", help="The address of /metrics and /healthz."
        ),
    ] = "127.0.0.1:9464",
    device: DeviceOption = Device.AUTO,
    supervised: Annotated[bool, typer.Option(hidden=True, help="Started by `local_server`.")] = False,
) -> None:
    """Run the tracking server until SIGTERM or Ctrl-C."""
    import asyncio

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # A supervisor hears of everything less than an error through its results.
    logging.getLogger("footfall_server").setLevel(logging.ERROR if supervised else logging.INFO)
    if supervised:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        asyncio.run(_run(model or [], listen, http, device, supervised))
    except FootfallError as error:
        if not supervised:
            raise
        print(json.dumps({"error": str(error), "status": error.status}), flush=True)


async def _run(names: list[str], listen: str, http: str, device: Device, supervised: bool) -> None:
    import asyncio

    from footfall_server.detection.catalog import find_package
    from footfall_server.detection.runtime import choose_device
    from footfall_server.service.server import Server

    device = choose_device(device)
    packages = [find_package(name) for name in names or [GENERAL_DETECTOR] if name != NO_MODEL]
    server = Server()
    async with server.listening(listen, http) as addresses:
        await server.warm_up(packages, device)
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        log.info("ready: gRPC on %s, metrics on http://%s/metrics", addresses.grpc, addresses.http)
        if supervised:
            print(json.dumps(vars(addresses)), flush=True)
        await stop.wait()
        log.info("draining")


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    # The whole session, which may hold a model conversion too.
    os.killpg(os.getpid(), signal.SIGTERM)
