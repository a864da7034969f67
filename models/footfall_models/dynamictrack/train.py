"""From a data set to a package."""

from pathlib import Path

import torch

from footfall.commands.options import FrameRange
from footfall.progress import console
from footfall_models.dynamictrack.data.formats import opened
from footfall_models.dynamictrack.export import write_package
from footfall_models.dynamictrack.presets import PRESETS, PresetName
from footfall_models.dynamictrack.recipe import Recipe
from footfall_models.dynamictrack.samples import Samples
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_models.training.loop import Run, fit
from footfall_models.training.output import claimed, exporting
from footfall_server.detection.package import Package


def train(
    dataset: Path,
    out: Path,
    frames: FrameRange,
    preset: PresetName = "compact",
    steps: int | None = None,
    seed: int = 0,
) -> Package:
    """Train in `out`, or carry on with the same training there, and leave a package in it."""
    settings, checkpoint = PRESETS[preset], out / CHECKPOINT_FILE
    with opened(dataset, frames) as pictures, claimed(out):
        recipe = Recipe(
            preset=preset,
            network=settings,
            heads=pictures.have_heads,
            steps=steps or settings.steps,
            seed=seed,
            frames=frames,
            labels=pictures.digest(),
        )
        torch.manual_seed(seed)
        network = recipe.new_network(pretrained=not recipe.resumes(out))
        console.print(
            f"{len(pictures.training)} pictures to train on and {len(pictures.held_out)} held out; "
            f"{'bodies and heads' if recipe.heads else 'bodies only, as no head is labelled'}."
        )
        fit(
            network,
            Samples(pictures.training, settings, seed, network.targets),
            lambda network, sample: network.loss(*sample),
            Run(checkpoint, recipe.model_dump_json(), recipe.steps, settings.learning_rate, settings.muon),
        )
        with exporting(checkpoint):
            return write_package(recipe, Checkpoint.load(checkpoint), pictures, dataset, out)
