"""Options that the server's subcommands share."""

from typing import Annotated

import typer

from footfall_server.detection.devices import Device

DeviceOption = Annotated[
    Device,
    typer.Option(
        envvar="FOOTFALL_DEVICE", help="`auto` is cuda with the `gpu` extra and cpu with the `cpu` extra."
    ),
]
