"""From a data set to a package."""

from pathlib import Path

import torch

from footfall.progress import console
from footfall_models.dynamictrack.data.pictures import Pictures
from footfall_models.dynamictrack.export import write_package
from footfall_models.dynamictrack.inputs import input_convention
from footfall_models.dynamictrack.presets import PRESETS, PresetName
from footfall_models.dynamictrack.recipe import Network, Recipe, new_network
from footfall_models.dynamictrack.samples import Samples
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_models.training.loop import Run, fit, time_step
from footfall_models.training.output import claimed, exporting
from footfall_server.detection.package import Package


def _loss(network: Network, sample: tuple) -> torch.Tensor:
    return network.loss(*sample)


def step_s(pictures: Pictures) -> float:
    """The time of one step with the default preset."""
    settings = PRESETS["compact"]
    network = new_network(settings, pictures.have_heads, pretrained=False)
    return time_step(network, Samples(pictures.training, settings, 0, network.targets), _loss)


def train(
    pictures: Pictures,
    out: Path,
    preset: PresetName = "compact",
    steps: int | None = None,
    seed: int = 0,
    teacher: str | None = None,
) -> Package:
    """Train in `out`, or carry on with the same training there, and leave a package in it."""
    settings, checkpoint = PRESETS[preset], out / CHECKPOINT_FILE
    with claimed(out):
        recipe = Recipe(
            preset=preset,
            network=settings,
            heads=pictures.have_heads,
            steps=steps or settings.steps,
            seed=seed,
            frames=pictures.frames,
            teacher=teacher,
            labels=pictures.digest(),
        )
        torch.manual_seed(seed)
        network = new_network(settings, recipe.heads, pretrained=not recipe.resumes(out))
        console.print(
            f"{len(pictures.training)} pictures to train on and {len(pictures.held_out)} held out; "
            f"{'bodies and heads' if recipe.heads else 'bodies only, as no head is labelled'}."
        )
        served = input_convention(pictures.training, network.tile_batch) if teacher else None
        fit(
            network,
            Samples(pictures.training, settings, seed, network.targets, served),
            _loss,
            Run(checkpoint, recipe.model_dump_json(), recipe.steps, settings.learning_rate, settings.muon),
        )
        with exporting(checkpoint):
            return write_package(recipe, Checkpoint.load(checkpoint), pictures, out)
