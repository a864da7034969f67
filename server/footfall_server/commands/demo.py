"""`footfall demo`."""

from pathlib import Path
from typing import Annotated, Literal

import typer


def demo(
    scene: Annotated[Literal["plaza"], typer.Option(help="Four cameras around a square.")] = "plaza",
    seconds: Annotated[int, typer.Option(min=1, max=300, help="How much footage to simulate.")] = 20,
    out: Annotated[Path, typer.Option(help="The annotated video.")] = Path("footfall-demo.mp4"),
) -> None:
    """Track a simulated crowd through the real server, score the tracks and write a video."""
    from footfall_server.simulation.demo import run_demo

    print(run_demo(scene, seconds, out))
