"""The options and the server of every command that opens a stream."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.local import local_server

if TYPE_CHECKING:
    from footfall.client import Client

_PANEL = "A server that is already running"


def _option(name: str, text: str, metavar: str) -> typer.models.OptionInfo:
    return typer.Option(envvar=f"FOOTFALL_{name}", help=text, metavar=metavar, rich_help_panel=_PANEL)


Model = Annotated[
    str | None, typer.Option(help="A package's folder or name. Default: the general person detector.")
]
Server = Annotated[
    str | None,
    _option(
        "SERVER", "Several, with commas, stand in for each other. Default: one started here.", "HOST:PORT"
    ),
]
Token = Annotated[
    str | None, _option("TOKEN", "Its bearer token. Other users can see a flag: prefer the variable.", "TEXT")
]
TlsCa = Annotated[Path | None, _option("TLS_CA", "Use TLS, and trust this authority.", "PEM")]
ClientCert = Annotated[Path | None, _option("CLIENT_CERT", "For mutual TLS.", "PEM")]
ClientKey = Annotated[Path | None, _option("CLIENT_KEY", "For mutual TLS.", "PEM")]


@dataclass(frozen=True, repr=False)
class Connection:
    server: str | None
    token: str | None
    tls_ca: Path | None
    client_cert: Path | None
    client_key: Path | None

    def open(self, stack: ExitStack, *models: str) -> "Client":
        """`models` are for the server that is started if none was named."""
        from footfall.client import Client
        from footfall.wire.endpoints import Tls

        if not self.server:
            return stack.enter_context(Client(stack.enter_context(local_server(*models)).address))
        files = self.tls_ca, self.client_cert, self.client_key
        return stack.enter_context(
            Client(self.server, token=self.token, tls=Tls(*files) if any(files) else None)
        )


def served_name(model: str | None) -> str:
    """A server knows a package by its folder's name."""
    return Path(model).resolve().name if model and Path(model).is_dir() else model or ""
