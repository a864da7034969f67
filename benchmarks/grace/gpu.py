"""The paper preset on two and on seven 720p cameras, over a floor the size of WildTrack's.

It needs no data and no download: the frames are simulated and the weights random, which speed does not
depend on.
"""

import math
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import torch
import typer
from scipy.special import logit

from benchmarks.grace.timing import eager, median_times_s, served_rate
from footfall.site import Camera, Floor, Site
from footfall_models.grace.detector import Detector
from footfall_models.grace.graphs import write_graphs
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import PRESETS
from footfall_models.onnx_export import Feeds
from footfall_server.detection.devices import Device
from footfall_server.detection.models import FloorDetector
from footfall_server.detection.package import GRAPH_FILES, InputConvention, Manifest, Package, ScoreMapping
from footfall_server.detection.runtime import Graph, choose_device
from footfall_server.simulation import Scene

SIZE = 1280, 720
PEOPLE = 30


def ring_site(cameras: int) -> Site:
    """Cameras around a floor of 12 by 36 m, all turned to its middle."""
    angles = np.linspace(0, 2 * np.pi, cameras, endpoint=False)
    places_m = np.column_stack([10 * np.sin(angles), 24 * np.cos(angles)])
    ring = (
        Camera(
            name=f"C{number}",
            width_px=SIZE[0],
            height_px=SIZE[1],
            focal_px=(800, 800),
            centre_px=(639.5, 359.5),
            position_m=(x_m, y_m, 3.5),
            heading_deg=np.degrees(np.arctan2(-y_m, -x_m)),
            tilt_down_deg=15,
        )
        for number, (x_m, y_m) in enumerate(places_m, 1)
    )
    return Site(name="ring", floor=Floor(x_m=(-6, 6), y_m=(-18, 18)), cameras=tuple(ring))


def write_package(detector: Detector, site: Site, feeds: Feeds, folder: Path) -> Package:
    """Its scores are mapped so that a crowd's worth of peaks reach the tracker."""
    write_graphs(detector, [feeds], folder)
    threshold = Graph(folder / GRAPH_FILES["fp32"], Device.AUTO).run(feeds)["scores"][PEOPLE]
    manifest = Manifest(
        kind="floor",
        architecture="GRACE",
        input=InputConvention(sizes=(SIZE,)),
        precisions=tuple(GRAPH_FILES),
        licence="Apache-2.0",
        training_data="none",
        score_mapping=ScoreMapping(slope=4, bias=-4 * float(logit(threshold)), origin="a benchmark"),
        site=site,
    )
    package = Package(folder, manifest)
    package.save()
    return package


def measure(cameras: int, device: Device, folder: Path) -> bool:
    """Print the figures, and return whether the checks passed."""
    site, preset = ring_site(cameras), PRESETS["paper"]
    torch.manual_seed(0)
    detector = Detector(Grace(preset, cameras, "full"), site, preset)
    images = Scene(site, PEOPLE, seed=0).images()
    feeds = {"images": np.stack(list(images.values())), "present": np.ones(cameras, np.float32)}
    package = write_package(detector, site, feeds, folder)

    print(f"\n{cameras} cameras on {device}", flush=True)
    doctor = subprocess.run(
        [sys.executable, "-m", "footfall", "doctor", f"--model={folder}", f"--device={device}"], check=False
    )
    model = FloorDetector(package, device)
    runs = {"eager": eager(detector, feeds, device), "graph": partial(model.graph.run, feeds)}
    eager_s, graph_s = median_times_s(runs, budget_s=10).values()
    print(f"Eager PyTorch, fp32: {eager_s * 1000:.1f} ms")
    print(f"Graph, {model.precision}: {graph_s * 1000:.1f} ms, {eager_s / graph_s:.2f}× as fast", flush=True)
    jpegs = {name: cv2.imencode(".jpg", image[..., ::-1])[1].tobytes() for name, image in images.items()}
    rate = served_rate(folder, device, [jpegs], count=math.ceil(10 / graph_s))
    print(f"Through gRPC, as JPEG: {rate:.2f} frame sets a second", flush=True)
    return doctor.returncode == 0


def main(cameras: Annotated[list[int] | None, typer.Option()] = None, device: Device = Device.AUTO) -> None:
    """Exits with 1 if a node falls back to the CPU, or fp16 strays from fp32."""
    passed = True
    for count in cameras or (2, 7):
        with tempfile.TemporaryDirectory(prefix="paper-") as folder:
            passed &= measure(count, choose_device(device), Path(folder))
    raise typer.Exit(0 if passed else 1)


if __name__ == "__main__":
    typer.run(main)
