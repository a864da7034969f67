"""The root command. Subcommands come from the `footfall.commands` entry points of all three packages."""

import logging
import re
import sys
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from footfall.errors import FootfallError

GROUP_HELP = {
    "site": "Make and check site files.",
    "model": "Import, export and list model packages.",
    "train": "Train a detector on labelled frames.",
}
SERVER_MODULES = {"aiohttp", "filelock", "grpc_health", "grpc_reflection", "numba", "onnxruntime"}
SERVER_MODULES |= {"cachetools", "platformdirs", "prometheus_client", "pythonjsonlogger", "scipy"}
MODELS_MODULES = {"huggingface_hub", "onnx", "safetensors", "timm", "torch", "torchvision"}
MODELS_MODULES |= {"onnxscript", "transformers"}


def _show_version(asked: bool) -> None:
    if asked:
        print(version("footfall"))
        raise typer.Exit


def _root(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Track people in real time, from one camera or a calibrated site."""


def build_app(asked: str | None = None) -> typer.Typer:
    """The command tree: only the branch named `asked` if there is one, so that the rest is not loaded."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    commands = list(entry_points(group="footfall.commands"))
    groups = {"": app}
    for command in [c for c in commands if c.name.split(".")[0] == asked] or commands:
        group, _, name = command.name.rpartition(".")
        if group not in groups:
            groups[group] = typer.Typer(no_args_is_help=True, help=GROUP_HELP[group])
            app.add_typer(groups[group], name=group)
        groups[group].command(name)(command.load())
    return app


def _missing_extra(module: str) -> str | None:
    if module in SERVER_MODULES:
        return "the `cpu` extra (or `gpu` on an NVIDIA host): pip install '.[cpu]'"
    if module in MODELS_MODULES:
        return "the `models` extra: pip install '.[models]'"
    return "the `ray` extra: pip install '.[ray]'" if module == "ray" else None


class _Warnings(logging.Handler):
    """Writes to whatever stderr is at that moment, so that a warning lands above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(f"warning: {record.getMessage()}", file=sys.stderr)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    logging.getLogger("footfall").addHandler(_Warnings(logging.WARNING))
    asked = next(iter(sys.argv[1:]), None)
    # Any other message about such an argument would repeat its password.
    if asked != "track" and any(re.search(r"://.*@", argument) for argument in sys.argv):
        sys.exit("error: only `footfall track` takes a camera's address; record some footage to a file first")
    try:
        build_app(asked)(auto_envvar_prefix="FOOTFALL")
    except (FootfallError, OSError) as error:
        sys.exit(f"error: {error}")
    except ModuleNotFoundError as error:
        if extra := _missing_extra((error.name or "").split(".")[0]):
            sys.exit(f"error: this needs {extra} in Footfall's folder")
        raise
