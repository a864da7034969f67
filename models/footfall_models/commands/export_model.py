"""`footfall model export`."""

from pathlib import Path
from typing import Annotated

import typer

from footfall_models.commands.summary import print_summary


def export_model(
    run: Annotated[Path, typer.Argument(help="The --out folder of a training, finished or not.")],
    dataset: Annotated[
        Path, typer.Argument(help="What it was trained on, to calibrate and check the graphs.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the new package.")],
) -> None:
    """Make a model package from a training's checkpoint."""
    from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
    from footfall_models.training.recipe import BaseRecipe

    if BaseRecipe.of(Checkpoint.load(run / CHECKPOINT_FILE), run).kind == "dynamictrack":
        from footfall_models.dynamictrack.export import export
    else:
        from footfall_models.grace.export import export

    print_summary(export(run, dataset, out))
