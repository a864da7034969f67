"""The paper's ablation on Terrace C1+C3. As there, MODA is the detector's, before any tracking."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import typer

from benchmarks.footage import TERRACE_FPS
from benchmarks.grace.terrace import PAIR, SEEDS, frame_sets, print_table, scored, trained
from footfall.detections import FloorDetections
from footfall.files import Table
from footfall.images import decode, resize
from footfall_server.detection.models import FloorDetector
from footfall_server.detection.package import Package
from footfall_server.tracking import FloorTracker
from footfall_server.tracking.settings import FLOOR_PRESETS

THRESHOLD = 0.5


class WithoutRecovery(FloorTracker):
    """The paper's tracker less BTR: no match below the threshold, and no predicted frames."""

    _presets = {"paper": FLOOR_PRESETS["paper"]._replace(min_score=THRESHOLD, max_missed_frames=0)}  # noqa: RUF012


def detections(package: Path) -> dict[int, FloorDetections]:
    detector = FloorDetector(Package.load(package), "auto")
    size = detector.package.manifest.input.sizes[0]
    return {
        frame: detector.detect([resize(np.asarray(decode(jpeg)), size) for jpeg in images.values()])
        for frame, images in frame_sets(PAIR).items()
    }


def detection_table(found: dict[int, FloorDetections]) -> Table:
    kept = [one.positions_m[one.scores >= THRESHOLD] for one in found.values()]
    frames = np.array(list(found))
    return Table(frames.repeat(list(map(len, kept))), positions_m=np.concatenate(kept), listed_frames=frames)


def figures(found: dict[int, FloorDetections], tracker: FloorTracker) -> list[float]:
    steps = [
        (frame, tracker.update(one.positions_m, one.scores, frame / TERRACE_FPS))
        for frame, one in found.items()
    ]
    detected, tracked = scored(detection_table(found)), scored(Table.from_tracks(steps))
    return [detected.moda, detected.precision, detected.recall, tracked.mota, tracked.idf1]


def main(runs: Path = Path("build/grace"), steps: int = 1500, controls: bool = False) -> None:
    """Train into RUNS whatever is not there yet. --controls adds the three ray controls."""
    variants = {"homography": "Base: homography only", "vgf": "+ VGF", "full": "+ rays"}
    if controls:
        variants = {
            name: f"Control: {name}" for name in ("zero-rays", "constant-rays", "wrong-rays")
        } | variants
    rows = defaultdict(list)
    for seed in SEEDS:
        for variant, name in variants.items():
            options = f"--variant={variant}", f"--steps={steps}"
            found = detections(trained(runs / f"{variant}-{steps}-{seed}", PAIR, seed, *options))
            rows[name].append(figures(found, WithoutRecovery("paper")))
        rows["+ BTR"].append(figures(found, FloorTracker("paper")))
        rows["Our default tracker in BTR's place"].append(figures(found, FloorTracker()))
    print_table(["MODA", "Precision", "Recall", "MOTA", "IDF1"], rows)


if __name__ == "__main__":
    typer.run(main)
