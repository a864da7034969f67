"""From trained weights to a package: graphs that are checked, and scores that are calibrated."""

import tempfile
from pathlib import Path
from statistics import fmean

from footfall.progress import console
from footfall_models.grace.dataset import FloorDataset, LabelledFrame
from footfall_models.grace.detector import Detector
from footfall_models.grace.evaluation import accuracy, correctness, detect, feeds_of
from footfall_models.grace.geometry import Grid, input_size
from footfall_models.grace.graphs import check_against_pytorch, write_graphs
from footfall_models.grace.recipe import Recipe
from footfall_models.layers import BACKBONE
from footfall_models.onnx_export import Feeds
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_models.training.output import claimed
from footfall_models.training.precisions import PEOPLE_TO_COMPARE, keep_accurate, load_graph, losses
from footfall_models.training.score_mapping import fit_score_mapping
from footfall_server.detection.package import GRAPH_FILES, InputConvention, Manifest, Package
from footfall_server.detection.runtime import Graph

RANGE_FRAMES = 16


def _frames_to_compare(training: FloorDataset, held_out: FloorDataset) -> list[LabelledFrame]:
    """The held-out frames, and as many of the others as make up the number."""
    lacking = PEOPLE_TO_COMPARE - sum(len(frame.positions_m) for frame in held_out.frames)
    people_a_frame = max(1, fmean(len(frame.positions_m) for frame in training.frames))
    return [*held_out.frames, *training.spread(max(0, int(lacking / people_a_frame)))]


def _without_first_camera(feeds: Feeds) -> Feeds:
    feeds = {name: feed.copy() for name, feed in feeds.items()}
    feeds["images"][0] = feeds["present"][0] = 0
    return feeds


def write_package(detector: Detector, recipe: Recipe, dataset: FloorDataset, out: Path) -> Package:
    site, preset = recipe.site, recipe.network
    size = input_size(site, Grid.for_site(site, preset), preset)
    training, held_out = dataset.split()
    samples = [feeds_of(frame, size) for frame in training.spread(RANGE_FRAMES)]
    if len(site.cameras) > 1:
        samples.append(_without_first_camera(samples[-1]))
    compared = _frames_to_compare(training, held_out)

    with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as scratch:
        with console.status("Exporting"):
            write_graphs(detector, samples, Path(scratch))
            check_against_pytorch(Graph(Path(scratch, GRAPH_FILES["fp32"])), detector, samples[-2:])
        found = {name: detect(load_graph(Path(scratch), name), compared) for name in GRAPH_FILES}
        unseen = found["fp32"].only(frame.number for frame in held_out.frames)
        assert unseen.scores is not None
        origin = f"fitted on {len(held_out.frames)} {recipe.labelled} frame sets left out of training"
        mapping = fit_score_mapping(unseen.scores, correctness(unseen, held_out.frames), origin)

        moda = {precision: accuracy(table, mapping, compared).moda for precision, table in found.items()}
        kept = keep_accurate(moda, Path(scratch), out)

    scores = accuracy(unseen, mapping, held_out.frames)
    figures = {"moda": scores.moda, "precision": scores.precision, "recall": scores.recall}
    figures |= losses(moda)
    manifest = Manifest(
        kind="floor",
        architecture=f"GRACE, {recipe.preset} preset, {recipe.variant}",
        input=InputConvention(sizes=(size,)),
        precisions=kept,
        licence=f"that of its training data; it starts from timm/{BACKBONE} (Apache-2.0)",
        training_data=(
            f"{site.name}: {len(training.frames)} of frames {recipe.frames}{recipe.credit}, "
            f"seed {recipe.seed}"
        ),
        accuracy={name: round(value, 2) for name, value in figures.items()},
        accuracy_method=(
            f"detections within 0.5 m, on the {len(held_out.frames)} {recipe.labelled} frame sets that the "
            f"score mapping was fitted on; precisions are compared on {len(compared)}, training frames "
            "included"
        ),
        score_mapping=mapping,
        site=site,
    )
    package = Package(out, manifest)
    package.save()
    return package


def export(run: Path, dataset_folder: Path, out: Path) -> Package:
    """Make a package of the checkpoint in `run`, finished or not."""
    checkpoint = Checkpoint.load(run / CHECKPOINT_FILE)
    recipe = Recipe.of(checkpoint, run)
    dataset = FloorDataset.read(dataset_folder, recipe.site, recipe.frames)
    recipe.check_export(checkpoint, run, dataset_folder, dataset.digest())
    with claimed(out):
        return write_package(recipe.detector(checkpoint), recipe, dataset, out)
