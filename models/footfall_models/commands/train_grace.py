"""`footfall train`."""

from pathlib import Path
from typing import Annotated

import typer

from footfall.commands.options import Cameras, FrameRange, Frames, split_names
from footfall_models.commands.summary import print_summary
from footfall_models.grace.presets import PresetName, Variant


def train_grace(
    dataset: Annotated[
        Path,
        typer.Argument(
            exists=True,
            file_okay=False,
            help="Terrace, WildTrack, MultiviewX, or site.toml, truth.csv and a folder for each camera.",
        ),
    ],
    out: Annotated[
        Path, typer.Option(file_okay=False, help="The folder for the checkpoint and the package.")
    ],
    site: Annotated[Path | None, typer.Option(help="A site file, in place of the data set's own.")] = None,
    cameras: Cameras = None,
    frames: Frames = None,
    preset: Annotated[PresetName, typer.Option(help="The network's size. `paper` needs a GPU.")] = "compact",
    variant: Annotated[
        Variant, typer.Option(help="The full network, or one of the paper's ablations.")
    ] = "full",
    steps: Annotated[
        int | None, typer.Option(min=1, help="Frame sets to learn from, not the preset's.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Seeds the weights and the augmentation.")] = 0,
) -> None:
    """Train the multi-camera floor detector for one site. Repeat the command to resume."""
    from footfall.site import Site
    from footfall_models.grace.dataset import FloorDataset, site_of
    from footfall_models.training.output import refuse_to_overwrite

    refuse_to_overwrite(out)
    chosen = (Site.load(site) if site else site_of(dataset)).select(split_names(cameras))
    labelled = FloorDataset.read(dataset, chosen, frames or FrameRange())

    from footfall_models.grace.train import train

    print_summary(train(labelled, out, preset, variant, steps, seed))
