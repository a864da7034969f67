"""What heads add. The detections are made from ground truth: MOT20-01's bodies and HT21-01's heads."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.footage import DATA
from benchmarks.report import print_header, print_row
from benchmarks.trackers.sequences import mot20
from footfall.files import Table, read_table
from footfall_server.scoring import Scores, score
from footfall_server.tracking import BoxTracker

MIN_VISIBILITY = 0.3
JITTER = 0.03
SCORE = 0.9


def _jittered(table: Table, random: np.random.Generator) -> Table:
    """Each edge moves by a normal error whose deviation is a share of the box's side."""
    sides = np.tile(table.boxes[:, 2:] - table.boxes[:, :2], 2)
    boxes = table.boxes + JITTER * sides * random.normal(size=sides.shape)
    return replace(table, boxes=boxes, scores=np.full(len(table), SCORE))


def measure(data: Path, preset: str, with_heads: bool) -> Scores:
    sequence, random = mot20(data), np.random.default_rng(0)
    truth = sequence.truth
    bodies = _jittered(truth[(truth.classes == 1) & (truth.visibilities >= MIN_VISIBILITY)], random)
    heads = _jittered(read_table(data / "HT21" / "HT21-01" / "gt" / "gt.txt"), random)
    tracker, results = BoxTracker(preset), []
    for (frame, rows), (_, head_rows) in zip(
        bodies.by_frame(sequence.frames), heads.by_frame(sequence.frames), strict=True
    ):
        extra = {"heads": head_rows.boxes, "head_scores": head_rows.scores} if with_heads else {}
        results.append((frame, tracker.update(rows.boxes, rows.scores, frame / sequence.fps, **extra)))
    return score(truth, Table.from_tracks(results), rules=sequence.rules)


if __name__ == "__main__":
    print_header("Preset", "Detections", "MOTA", "IDF1", "HOTA", "Switches")
    for preset in ("default", "paper"):
        for label, with_heads in ("bodies", False), ("bodies and heads", True):
            scores = measure(DATA, preset, with_heads)
            percentages = (f"{value:.1f}" for value in (scores.mota, scores.idf1, scores.hota))
            print_row(preset, label, *percentages, scores.switches)
