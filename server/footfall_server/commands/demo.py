"""`footfall demo`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from footfall.errors import InputError


def demo(
    scene: Annotated[
        Literal["plaza", "gigapixel"],
        typer.Option(help="Four cameras around a square, or a vast crowd in one huge frame."),
    ] = "plaza",
    seconds: Annotated[
        int | None, typer.Option(min=1, max=300, help="How much footage. Default: under a minute's work.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The annotated video.")] = Path("footfall-demo.mp4"),
    keep_running: Annotated[
        bool, typer.Option("--keep-running", help="Go on streaming afterwards, for the viewer, until Ctrl-C.")
    ] = False,
) -> None:
    """Track a simulated crowd through the real server, score the tracks and write a video."""
    from footfall_server.demo import gigapixel, plaza

    if out.suffix.lower() != ".mp4":
        raise InputError(f"cannot write {out}: its name must end in .mp4")
    {"plaza": plaza.run, "gigapixel": gigapixel.run}[scene](seconds, out, keep_running)
