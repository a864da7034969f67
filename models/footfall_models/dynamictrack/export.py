"""From trained weights to a package: graphs that are checked, and scores that are calibrated."""

import tempfile
from pathlib import Path

import numpy as np

from footfall.progress import console
from footfall_models.dynamictrack.data.formats import opened
from footfall_models.dynamictrack.data.pictures import Picture, Pictures
from footfall_models.dynamictrack.evaluation import as_input, figures, judge_all, pooled
from footfall_models.dynamictrack.graphs import check_against_pytorch, write_graphs
from footfall_models.dynamictrack.inputs import input_convention
from footfall_models.dynamictrack.recipe import Recipe
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_models.training.output import claimed
from footfall_models.training.precisions import PEOPLE_TO_COMPARE, keep_accurate, load_graph, losses
from footfall_models.training.score_mapping import fit_score_mapping
from footfall_models.training.split import spread
from footfall_server.detection.package import GRAPH_FILES, Manifest, Package

RANGE_PICTURES = 24
MOST_JUDGED = 500


def _to_make_up_the_number(training: list[Picture], held_out: list[Picture]) -> list[Picture]:
    lacking = PEOPLE_TO_COMPARE - sum(len(picture.labels.heights_px) for picture in held_out)
    people_a_picture = np.mean([len(picture.labels.heights_px) for picture in training])
    return spread(training, int(np.clip(lacking / people_a_picture, 0, MOST_JUDGED)))


def write_package(recipe: Recipe, checkpoint: Checkpoint, pictures: Pictures, out: Path) -> Package:
    network = recipe.trained_network(checkpoint)
    convention = input_convention(pictures.training, network.tile_batch)
    samples = [as_input(picture, convention)[0] for picture in spread(pictures.training, RANGE_PICTURES)]
    held_out = spread(pictures.held_out, MOST_JUDGED)
    compared = held_out + _to_make_up_the_number(pictures.training, held_out)

    with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as name:
        scratch = Path(name)
        with console.status("Exporting"):
            write_graphs(network, samples, scratch)
            check_against_pytorch(load_graph(scratch, "fp32"), network, samples[-2:])
        judged = {name: judge_all(load_graph(scratch, name), compared, convention) for name in GRAPH_FILES}
        unseen = pooled(judged["fp32"][: len(held_out)])
        origin = f"fitted on the bodies in {len(held_out)} {recipe.labelled} pictures left out of training"
        mapping = fit_score_mapping(unseen[""].scores, unseen[""].right, origin)
        bodies = {name: pooled(images)[""] for name, images in judged.items()}
        moda = {name: ranking.moda(mapping(ranking.scores) >= 0.5) for name, ranking in bodies.items()}
        kept = keep_accurate(moda, scratch, out)

    accuracy = {"moda": unseen[""].moda(mapping(unseen[""].scores) >= 0.5)} | figures(unseen) | losses(moda)
    manifest = Manifest(
        kind="boxes",
        architecture=f"DynamicTrack, {recipe.preset} preset, bodies{' and heads' if recipe.heads else ''}",
        input=convention,
        precisions=kept,
        licence=f"that of its training data; it starts from timm/{network.imagenet_name} (Apache-2.0)",
        training_data=(
            f"{pictures.name}: {len(pictures.training)} pictures among frames {recipe.frames}"
            f"{recipe.credit}, {checkpoint.step} steps, seed {recipe.seed}"
        ),
        accuracy={name: round(value, 2) for name, value in accuracy.items()},
        accuracy_method=(
            f"percent at IoU 0.5, on the {len(held_out)} {recipe.labelled} pictures that the score mapping "
            "was fitted on; "
            f"precisions are compared on those and {len(compared) - len(held_out)} training pictures"
        ),
        score_mapping=mapping,
    )
    package = Package(out, manifest)
    package.save()
    return package


def export(run: Path, dataset_folder: Path, out: Path) -> Package:
    """Make a package of the checkpoint in `run`, finished or not."""
    checkpoint = Checkpoint.load(run / CHECKPOINT_FILE)
    recipe = Recipe.of(checkpoint, run)
    with opened(dataset_folder, recipe.frames) as pictures:
        recipe.check_export(checkpoint, run, dataset_folder, pictures.digest())
        with claimed(out):
            return write_package(recipe, checkpoint, pictures, out)
