"""The default model on Terrace: the served graph against eager PyTorch, and through a server."""

from functools import partial
from pathlib import Path

import typer

from benchmarks.footage import TERRACE, TERRACE_TEST
from benchmarks.grace.terrace import CAMERAS, frame_sets, trained
from benchmarks.grace.timing import eager, median_times_s, served_rate
from footfall_models.grace.dataset import FloorDataset
from footfall_models.grace.evaluation import accuracy, detect, feeds_of
from footfall_models.grace.recipe import Recipe
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_server.detection.devices import Device
from footfall_server.detection.package import Package
from footfall_server.detection.runtime import Graph, choose_device, usable_cores


def main(runs: Path = Path("build/grace"), device: Device = Device.AUTO) -> None:
    """The paper preset's speed is measured by benchmarks.grace.gpu, which also runs on a CPU."""
    device = choose_device(device)
    package = Package.load(trained(runs / "four-0", CAMERAS, seed=0))
    manifest = package.manifest
    assert manifest.site
    assert manifest.score_mapping
    frames = FloorDataset.read(TERRACE, manifest.site, TERRACE_TEST).frames
    feeds = feeds_of(frames[0], manifest.input.sizes[0])
    foreign = "fp16" if device is Device.CPU else "int8"
    graphs = {name: Graph(package.graph(name), device) for name in manifest.precisions if name != foreign}

    checkpoint = Checkpoint.load(package.folder / CHECKPOINT_FILE)
    detector = Recipe.of(checkpoint, package.folder).detector(checkpoint)

    contenders = {name: partial(graph.run, feeds) for name, graph in graphs.items()}
    times_s = median_times_s({"eager": eager(detector, feeds, device), **contenders}, 20)
    print(f"On {device}, {usable_cores()} cores. Eager PyTorch: {times_s['eager'] * 1000:.1f} ms")
    for name, graph in graphs.items():
        moda = accuracy(detect(graph, frames), manifest.score_mapping, frames).moda
        gain = times_s["eager"] / times_s[name]
        print(f"{name} graph: {times_s[name] * 1000:.1f} ms, {gain:.2f}× as fast; detection MODA {moda:.2f}")
    rate = served_rate(package.folder, device, list(frame_sets(CAMERAS).values()), 360)
    print(f"Through gRPC, four JPEG frames a set: {rate:.1f} frame sets a second")


if __name__ == "__main__":
    typer.run(main)
