"""The floor tracker on the detections of a TrackTacular run on MultiviewX, beside that run's own tracks."""

from pathlib import Path

import numpy as np

from benchmarks.footage import DATA
from benchmarks.report import print_header, print_row
from footfall.files import Table, read_table
from footfall_server.scoring import Scores, score
from footfall_server.tracking import FloorTracker

FPS = 2.0
SCORE = 0.9  # The run's detections have none.


def measure(data: Path) -> dict[str, Scores]:
    run = data / "MultiviewX" / "model_outputs" / "tracktacular" / "mvx_segnet"
    truth, detections, theirs = (
        read_table(run / f"{name}.txt", grid="multiviewx") for name in ("mota_gt", "moda_pred", "mota_pred")
    )
    scores = {"TrackTacular": score(truth, theirs)}
    for preset in ("default", "paper"):
        tracker = FloorTracker(preset)
        tracks = Table.from_tracks(
            (frame, tracker.update(rows.positions_m, np.full(len(rows), SCORE), frame / FPS))
            for frame, rows in detections.by_frame()
        )
        scores[f"Footfall {preset}"] = score(truth, tracks)
    return scores


if __name__ == "__main__":
    print_header("Tracker", "MOTA", "IDF1", "Switches")
    for name, scores in measure(DATA).items():
        print_row(name, f"{scores.mota:.1f}", f"{scores.idf1:.1f}", scores.switches)
