"""Frame sets a second through `footfall serve`, beside a bare ONNX Runtime loop over the same graph.

    python -m benchmarks.service.throughput MODEL SOURCE [--frames FIRST:LAST]

The service's side is all that `footfall track` does once its stream is open: reading and decoding the
source, gRPC, detection, tracking and writing a CSV file. The bare loop runs one ready tensor over and over,
with ONNX Runtime's own defaults, at each thread count; the best one counts. The two take turns,
and the figures are medians.
"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from footfall import Client, local_server
from footfall.commands.options import FrameRange, Frames
from footfall.files import open_writer
from footfall.run import track_source
from footfall.sources.cameras import open_cameras
from footfall_server.detection.catalog import find_package
from footfall_server.detection.models import Model, load_model
from footfall_server.detection.runtime import ort, usable_cores
from footfall_server.diagnosis import sample_feeds


def bare_rate(model: Model, threads: int, seconds: float) -> float:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    session = ort.InferenceSession(model.graph.path, options, model.graph.session.get_providers())
    feeds, runs = sample_feeds(model), 0
    session.run(None, feeds)
    started = time.perf_counter()
    while time.perf_counter() - started < seconds:
        session.run(None, feeds)
        runs += 1
    return runs / (time.perf_counter() - started)


def main(
    model_name: Annotated[str, typer.Argument(metavar="MODEL")],
    source: Path,
    frames: Frames = None,
    rounds: int = 3,
    bare_seconds: float = 4.0,
) -> None:
    package = find_package(model_name)
    model, site = load_model(package, "auto"), package.manifest.site
    cameras = open_cameras([source], site, site, 25.0, frames or FrameRange())
    first = next(iter(next(iter(cameras)).content.values()))
    if not site and not isinstance(first, bytes):
        width, height = model.input_size(first.shape[1::-1])
        model.image_shapes = [(1, height, width, 3)]
    thread_counts = sorted({min(2**power, usable_cores()) for power in range(8)})
    bare: dict[int, list[float]] = {threads: [] for threads in thread_counts}
    served = []
    with (
        local_server(package.folder) as server,
        Client(server.address) as client,
        tempfile.TemporaryDirectory() as out,
    ):
        for _ in range(rounds):
            for threads in thread_counts:
                bare[threads].append(bare_rate(model, threads, bare_seconds))
            with (
                client.stream("benchmark", channels="rgb") as stream,
                open_writer(f"{out}/t.csv", fps=25) as writer,
            ):
                served.append(track_source(stream, cameras, [writer]).rate)
    print(f"{model.name} on {model.device} in {model.precision}, input {model.image_shapes[0]}")
    for threads, rates in bare.items():
        print(f"bare loop, {threads} threads: {statistics.median(rates):8.2f} a second")
    rate, best = statistics.median(served), max(map(statistics.median, bare.values()))
    print(f"through the service: {rate:8.2f} a second, {rate / best:.0%}")


if __name__ == "__main__":
    typer.run(main)
