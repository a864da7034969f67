"""The same large frames through Footfall's server and through SAHI, with one detector and one tracker."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.report import print_header, print_row
from footfall import Client, local_server
from footfall.files import Table
from footfall.results import Tracks
from footfall.tiles import ArrayFrame
from footfall_server.detection.catalog import find_package
from footfall_server.detection.models import BoxDetector
from footfall_server.scoring import score
from footfall_server.tracking import BoxTracker, warm_up


@dataclass
class Run:
    tracks: list[Tracks] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    windows: list[int] = field(default_factory=list)


class Sahi:
    """Its default overlap, merging, threshold and extra pass over the whole frame."""

    def __init__(self, model: str | Path) -> None:
        from sahi.models.base import DetectionModel
        from sahi.prediction import ObjectPrediction

        detector = self._detector = BoxDetector(find_package(str(model)), "auto")
        self._tracker, self.windows = BoxTracker(), 0
        detector.warm_up()
        warm_up()

        def find(image: np.ndarray):
            self.windows += 1
            frame = ArrayFrame(image)
            if max(frame.size) > max(detector.tile_size):
                return detector.detect(
                    frame.cut((0, 0, *frame.size), detector.input_size(frame.size)), frame.size
                )
            return detector.detect_tiles([image], np.array([[0, 0, *frame.size]]))[0]

        class Model(DetectionModel):
            def load_model(self) -> None:
                self.category_mapping = {"0": "person"}

            def perform_inference(self, image: np.ndarray) -> None:
                self._original_predictions = find(image)

            def _create_object_prediction_list_from_original_predictions(
                self, shift_amount_list=None, full_shape_list=None
            ) -> None:
                found, place = (
                    self._original_predictions,
                    {"shift_amount": np.ravel(shift_amount_list).tolist()},
                )
                pairs = zip(found.boxes.clip(0).tolist(), found.scores.tolist(), strict=True)
                self._object_prediction_list_per_image = [
                    [
                        ObjectPrediction(box, 0, "person", score=one, **place)
                        for box, one in pairs
                        if one >= self.confidence_threshold and box[0] < box[2] and box[1] < box[3]
                    ]
                ]

        self._model = Model(device="cpu")

    def track(self, image: np.ndarray, time_s: float) -> Tracks:
        from sahi.predict import get_sliced_prediction

        self.windows, (width, height) = 0, self._detector.tile_size
        found = get_sliced_prediction(image, self._model, height, width, verbose=0).object_prediction_list
        return self._tracker.update(
            [one.bbox.to_xyxy() for one in found], [one.score.value for one in found], time_s
        )


def race(model: str | Path, frames: Iterable[np.ndarray], fps: float) -> dict[str, Run]:
    """They take turns frame by frame. Making a frame is not timed."""
    runs, sahi = {"Footfall": Run(), "SAHI": Run()}, Sahi(model)
    with (
        local_server(model) as server,
        Client(server.address) as client,
        client.stream("race", channels="rgb") as stream,
    ):

        def ours(image: np.ndarray, time_s: float) -> tuple[Tracks, int]:
            return (result := stream.track(image, time_s)).tracks, result.windows

        for index, image in enumerate(frames):
            for run, step in zip(
                runs.values(), (ours, lambda *both: (sahi.track(*both), sahi.windows)), strict=True
            ):
                started = time.perf_counter()
                tracks, windows = step(image, index / fps)
                run.seconds.append(time.perf_counter() - started)
                run.tracks.append(tracks)
                run.windows.append(windows)
    return runs


def print_race(runs: dict[str, Run], truth: Table) -> None:
    """The truth's frames count from 1."""
    print_header("", "MOTA", "IDF1", "First frame, s", "Later frames a second", "Windows in a later frame")
    for name, run in runs.items():
        scores = score(truth, Table.from_tracks(enumerate(run.tracks, 1)))
        rate, windows = 1 / np.mean(run.seconds[1:]), np.mean(run.windows[1:])
        print_row(
            name,
            f"{scores.mota:.1f}",
            f"{scores.idf1:.1f}",
            f"{run.seconds[0]:.1f}",
            f"{rate:.3g}",
            f"{windows:.0f}",
        )
