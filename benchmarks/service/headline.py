"""PETS to tracks through Footfall over gRPC, and through what a user would assemble instead: OpenCV, the same
network in eager PyTorch at the same input size, and the best peer tracker. Start-up is not timed."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
import transformers
import typer

from benchmarks import footage
from benchmarks.adapt.accuracy import adapted_pets
from benchmarks.report import print_header, print_row
from benchmarks.trackers import contenders
from footfall import Client, local_server
from footfall.commands.options import FrameRange
from footfall.files import Table, read_table
from footfall.local import GENERAL_DETECTOR
from footfall.sources.video import VideoFile
from footfall_models.dynamictrack.recipe import Recipe
from footfall_models.importing.hugging_face import PersonDetector
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_server.detection.catalog import find_package
from footfall_server.detection.models import LOWEST_SCORE
from footfall_server.scoring import score

PEER = "boxmot occluboost"
SIZE = 768, 576

Network = Callable[[torch.Tensor], tuple]


def general_network() -> Network:
    detector = transformers.AutoModelForObjectDetection.from_pretrained(GENERAL_DETECTOR)
    return PersonDetector(
        detector, transformers.AutoImageProcessor.from_pretrained(GENERAL_DETECTOR), None, None
    ).eval()


def adapted_network(folder: Path) -> Network:
    checkpoint = Checkpoint.load(folder / CHECKPOINT_FILE)
    network = Recipe.of(checkpoint, folder).trained_network(checkpoint)
    return lambda images: tuple(network(images).values())


@torch.inference_mode()
def assembled(network: Network, model: str, frames: FrameRange) -> tuple[Table, float]:
    manifest, tracker = find_package(model).manifest, contenders.peers()[PEER](footage.PETS_FPS)
    size, video, steps = manifest.input.size_for(SIZE), cv2.VideoCapture(str(footage.PETS_VIDEO)), []
    for _ in range(frames.first - 1):
        video.grab()
    network(torch.zeros(1, *size[::-1], 3, dtype=torch.uint8))
    started = time.perf_counter()
    for frame in range(frames.first, frames.last + 1):
        image = cv2.resize(cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2RGB), size)
        boxes, raw = (output[0].numpy() for output in network(torch.from_numpy(image[None])))
        scores = manifest.score_mapping(raw)
        kept = scores >= LOWEST_SCORE
        steps.append(
            tracker.track(contenders.Frame(frame / footage.PETS_FPS, boxes[kept] * (SIZE * 2), scores[kept]))
        )
    seconds, (ids, boxes) = time.perf_counter() - started, zip(*steps, strict=True)
    numbers = np.repeat(range(frames.first, frames.last + 1), list(map(len, ids)))
    return Table(numbers, np.concatenate(ids), boxes=np.concatenate(boxes)), len(steps) / seconds


def served(model: str, frames: FrameRange) -> tuple[Table, float]:
    captures = iter(
        VideoFile(footage.PETS_VIDEO, footage.PETS_FPS, FrameRange(frames.first - 1, frames.last))
    )
    next(captures)  # Reaching the first frame is start-up too.
    with (
        local_server(model) as server,
        Client(server.address) as client,
        client.stream("a", channels="rgb") as stream,
    ):
        started = time.perf_counter()
        tracks = [result.tracks for result in stream.track_all((one.content, one.time_s) for one in captures)]
        seconds = time.perf_counter() - started
    return Table.from_tracks(enumerate(tracks, frames.first)), len(tracks) / seconds


def main(general_frames: int = 60) -> None:
    """The general detector is slow, so it gets only the first of the test frames."""
    logging.disable(logging.INFO)
    test, truth = footage.PETS_TEST, read_table(footage.PETS / "gt.txt")
    cases = {
        "General": (
            GENERAL_DETECTOR,
            general_network(),
            FrameRange(test.first, test.first + general_frames - 1),
        ),
        "Adapted": (str(adapted_pets()), adapted_network(adapted_pets()), test),
    }
    print_header("Detector", "Way", "Frames a second", "HOTA")
    for name, (model, network, frames) in cases.items():
        for way, (tracks, rate) in (
            ("Assembled", assembled(network, model, frames)),
            ("Footfall", served(model, frames)),
        ):
            print_row(name, way, f"{rate:.1f}", f"{score(truth.only(tracks.frame_numbers), tracks).hota:.1f}")


if __name__ == "__main__":
    typer.run(main)
