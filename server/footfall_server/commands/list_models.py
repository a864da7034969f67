"""`footfall model list`."""

from typing import Annotated

import typer


def list_models(
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="List what this server has loaded instead.")
    ] = None,
) -> None:
    """List the shipped and the imported models."""
    from rich.console import Console
    from rich.table import Table

    if server:
        from footfall.client import Client

        table = Table("name", "kind", "architecture", "device", "precision", box=None)
        with Client(server) as client:
            for model in client.models():
                table.add_row(model.name, model.kind, model.architecture, model.device, model.precision)
    else:
        from footfall_server.detection.catalog import installed_folders
        from footfall_server.detection.package import Package

        table = Table("name", "kind", "architecture", "licence", "trained on", box=None)
        for package in map(Package.load, installed_folders()):
            about = package.manifest
            table.add_row(package.name, about.kind, about.architecture, about.licence, about.training_data)
    Console(markup=False).print(table)
