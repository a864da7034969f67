"""From labelled frames to a package."""

from pathlib import Path

import torch

from footfall.commands.options import FrameRange
from footfall.progress import console
from footfall.site.coverage import Coverage
from footfall.site.plausibility import questions
from footfall_models.grace.dataset import FloorDataset
from footfall_models.grace.export import write_package
from footfall_models.grace.loss import grace_loss
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import PRESETS, PresetName, Variant
from footfall_models.grace.recipe import Recipe
from footfall_models.grace.samples import Samples
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_models.training.loop import Run, fit, time_step
from footfall_models.training.output import claimed, exporting
from footfall_server.detection.package import Package


def step_s(dataset: FloorDataset) -> float:
    """The time of one step with the default preset."""
    settings = PRESETS["compact"]
    network = Grace(settings, len(dataset.site.cameras), "full")
    return time_step(network, Samples(dataset, settings, 0), grace_loss)


def train(
    dataset: FloorDataset,
    out: Path,
    preset: PresetName = "compact",
    variant: Variant = "full",
    steps: int | None = None,
    seed: int = 0,
    teacher: str | None = None,
) -> Package:
    """Train in `out`, or carry on with the same training there, and leave a package in it."""
    settings = PRESETS[preset]
    recipe = Recipe(
        preset=preset,
        network=settings,
        variant=variant,
        steps=steps or settings.steps,
        seed=seed,
        site=dataset.site,
        frames=FrameRange(dataset.frames[0].number, dataset.frames[-1].number),
        labels=dataset.digest(),
        teacher=teacher,
    )
    for question in questions(Coverage.of(dataset.site)):
        console.print(f"Check the calibration: {question}")
    training, held_out = dataset.split()
    dataset.check_images()
    samples = Samples(training, settings, seed)
    with claimed(out):
        checkpoint = out / CHECKPOINT_FILE
        resuming = recipe.resumes(out)
        console.print(
            f"{len(training.frames)} frame sets to train on and {len(held_out.frames)} held out; "
            f"{len(dataset.site.cameras)} cameras at {samples.size[0]}×{samples.size[1]}; "
            f"{samples.grid.columns}×{samples.grid.rows} cells of {settings.cell_m:g} m."
        )
        torch.manual_seed(seed)
        network = Grace(settings, len(dataset.site.cameras), variant, pretrained=not resuming)
        fit(
            network,
            samples,
            grace_loss,
            Run(checkpoint, recipe.model_dump_json(), recipe.steps, settings.learning_rate, settings.muon),
        )
        with exporting(checkpoint):
            return write_package(recipe.detector(Checkpoint.load(checkpoint)), recipe, dataset, out)
