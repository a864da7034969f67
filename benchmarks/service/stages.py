"""The stages around detection, at a usual size and at ten times that. No step should grow much faster."""

import subprocess
import sys
import time
import timeit

import cv2
import numpy as np

from benchmarks.footage import TERRACE, TERRACE_TRAINING, terrace_site
from benchmarks.grace.gpu import ring_site
from benchmarks.report import print_header, print_row
from benchmarks.trackers.crowd import Crowd
from footfall import BoxDetections, Client, local_server
from footfall.images import decode, encode_jpeg, resize
from footfall.site import Area, Layout, Line
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_tracks, unpack_result
from footfall_models.grace.dataset import FloorDataset
from footfall_models.grace.presets import PRESETS
from footfall_models.grace.samples import Samples
from footfall_models.grace.train import step_s
from footfall_server.analytics.anchors import Anchors
from footfall_server.analytics.counting import Counter
from footfall_server.detection.fusion.rig import Rig
from footfall_server.detection.tiling.merging import Sighting, merge
from footfall_server.detection.tiling.pyramid import Pyramid
from footfall_server.service.decoding import EncodedFrame
from footfall_server.simulation import plaza_scene
from footfall_server.tracking import BoxTracker


def tracks_of(people: int):
    frame, _ = next(Crowd(people).frames(1))
    return BoxTracker().update(frame.boxes, frame.scores, 0)


def packing(people: int):
    tracks = tracks_of(people)

    def run() -> None:
        pack_tracks(tracks, tracks.ended_ids, (result := pb.Result()).tracks)
        unpack_result(pb.Result.FromString(result.SerializeToString()), "")

    return run


def counting(people: int):
    tracks, side = tracks_of(people), 17 * people**0.5
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    zones = [Area(name=f"z{n}", points_px=(side * (square + n)).tolist()) for n in range(10)]
    lines = [Line(name=f"l{n}", points_px=[(side * n, 0), (side * n, 10 * side)]) for n in range(10)]
    counter = Counter(layout := Layout(zones=zones, lines=lines))
    return lambda: counter.update(0, tracks, Anchors(layout, tracks.boxes, None, None), pb.Result())


def merging(people: int):
    boxes = tracks_of(people).boxes
    pyramid = Pyramid((int(boxes.max()),) * 2, (384, 384), 30)
    windows = np.flatnonzero(pyramid.levels == 1).tolist()
    inside = (boxes[pyramid.holds(window, boxes)] for window in windows)
    sightings = [Sighting(BoxDetections(one, np.full(len(one), 0.9)), np.empty((0, 4))) for one in inside]
    return lambda: merge(pyramid, dict(zip(windows, sightings, strict=True)))


def fusion(people: int):
    site = ring_site(16)
    places_m = np.random.default_rng(0).uniform(*site.floor.corners_m, (people, 2))
    boxes = (camera.person_boxes(places_m) for camera in site.cameras)
    views = [
        BoxDetections(one[~np.isnan(one[:, 0])], np.full((~np.isnan(one[:, 0])).sum(), 0.9)) for one in boxes
    ]
    rig = Rig(site)
    return lambda: rig.fuse(views)


def _least_ms(run) -> float:
    return 1000 * min(timeit.repeat(run, number=1, repeat=7))


def decoding() -> None:
    image = plaza_scene(1).images()["southwest"]
    for size in (1280, 720), (3840, 2160):
        frame = pb.Frame(data=encode_jpeg(cv2.resize(image, size)))
        ours_ms = _least_ms(lambda frame=frame: resize(EncodedFrame(frame).pixels((1024, 576)), (1024, 576)))
        bare_ms = _least_ms(lambda frame=frame: decode(frame.data))
        print(f"A JPEG of {size} to a detector's input: {ours_ms:.1f} ms; a bare decode: {bare_ms:.1f} ms")


def loading() -> None:
    dataset = FloorDataset.read(TERRACE, terrace_site(), TERRACE_TRAINING)
    samples = Samples(dataset, PRESETS["compact"], 0)
    sample_ms = _least_ms(lambda: [samples[step] for step in range(10)]) / 10
    print(
        f"A GRACE training step: {1000 * step_s(dataset):.0f} ms, of which the sample takes {sample_ms:.0f}"
    )


def start_up() -> None:
    jpegs, started = plaza_scene(1).jpegs(), time.perf_counter()
    with local_server("plaza") as server, Client(server.address) as client, client.stream("a") as stream:
        stream.track(jpegs, 0)
        print(f"From starting `plaza` to its first result: {time.perf_counter() - started:.2f} s")
    command = [sys.executable, "-m", "footfall", "--help"]
    print(f"footfall --help: {min(timeit.repeat(lambda: subprocess.check_output(command), number=1)):.2f} s")


if __name__ == "__main__":
    stages = {
        "A result: packing, sending's copy, unpacking": (packing, 500),
        "Ten zones and ten lines": (counting, 500),
        "Merging windows": (merging, 500),
        "Fusing 16 cameras": (fusion, 30),
    }
    print_header("Stage", "People", "ms", "Ten times as many, ms")
    for name, (prepare, people) in stages.items():
        times_ms = (f"{_least_ms(prepare(count)):.3g}" for count in (people, 10 * people))
        print_row(name, people, *times_ms)
    decoding()
    loading()
    start_up()
