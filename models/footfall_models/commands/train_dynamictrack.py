"""`footfall train dynamictrack`."""

from pathlib import Path
from typing import Annotated

import typer

from footfall.commands.options import FrameRange, Frames
from footfall_models.commands.summary import print_summary
from footfall_models.dynamictrack.presets import PresetName


def train_dynamictrack(
    dataset: Annotated[
        Path,
        typer.Argument(
            help="A CrowdHuman, PANDA, COCO-format or MOTChallenge folder, one label file or video in such a "
            "folder, or the word `simulator`."
        ),
    ],
    out: Annotated[
        Path, typer.Option(file_okay=False, help="The folder for the checkpoint and the package.")
    ],
    frames: Frames = None,
    preset: Annotated[
        PresetName,
        typer.Option(help="The one-stage network, or the paper's Faster R-CNN, which needs a GPU."),
    ] = "compact",
    steps: Annotated[int | None, typer.Option(min=1, help="Batches to learn from, not the preset's.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Seeds the weights and the augmentation.")] = 0,
) -> None:
    """Train the head-and-body detector for single cameras. Repeat the command to resume."""
    from footfall_models.training.output import refuse_to_overwrite

    refuse_to_overwrite(out)

    from footfall_models.dynamictrack.data.formats import opened
    from footfall_models.dynamictrack.train import train

    with opened(dataset, frames or FrameRange()) as pictures:
        print_summary(train(pictures, out, preset, steps, seed))
