"""Timing a package: its graph, the same weights in eager PyTorch, and the way through a server."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path

import torch

from footfall import Client
from footfall.local import local_server
from footfall_models.grace.detector import Detector
from footfall_models.onnx_export import Feeds
from footfall_server.detection.devices import Device


def eager(detector: Detector, feeds: Feeds, device: Device) -> Callable[[], object]:
    """One run in fp32, from arrays to arrays as the graph's is, with the geometry already worked out."""
    place = "cpu" if device is Device.CPU else "cuda"
    detector.to(place)

    @torch.inference_mode()
    def run() -> object:
        outputs = detector(*(torch.from_numpy(feed).to(place) for feed in feeds.values()))
        return [output.cpu().numpy() for output in outputs]

    return run


def median_times_s(runs: Mapping[str, Callable[[], object]], budget_s: float) -> dict[str, float]:
    """They take turns, so that a busy spell slows them all. The first run of each turn is not counted."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    end = time.perf_counter() + budget_s
    while True:
        for name, run in runs.items():
            run()
            turn_end = time.perf_counter() + budget_s / 20
            while (started := time.perf_counter()) < turn_end:
                run()
                times[name].append(time.perf_counter() - started)
        if time.perf_counter() > end:
            return {name: statistics.median(spans) for name, spans in times.items()}


def served_rate(package: Path, device: Device, sets: Sequence[dict[str, bytes]], count: int) -> float:
    """Frame sets a second through gRPC, from the first result to the last: decoding and tracking included."""
    with (
        local_server(package, device=device) as server,
        Client(server.address) as client,
        client.stream("speed") as stream,
    ):
        arrivals = []
        timed = ((images, index / 25) for index, images in enumerate(islice(cycle(sets), count + 1)))
        for result in stream.track_all(timed):
            assert result.drop is None, result.drop
            arrivals.append(time.perf_counter())
    return count / (arrivals[-1] - arrivals[0])
