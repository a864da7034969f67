"""Training on Terrace and scoring through a real server."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.footage import TERRACE, TERRACE_FPS, TERRACE_TEST, TERRACE_TRAINING, package
from footfall import Client
from footfall.files import Table, read_table
from footfall.sources.folder import numbered_images
from footfall_server.scoring import Scores, score

CAMERAS = ("C1", "C2", "C3", "C4")
PAIR = ("C1", "C3")
SEEDS = (0, 1, 2)


def trained(out: Path, cameras: Sequence[str], seed: int, *options: str) -> Path:
    """The package in `out`, trained first if it is not there yet."""
    chosen = f"--frames={TERRACE_TRAINING}", f"--cameras={','.join(cameras)}", f"--seed={seed}"
    return package(out, "train", "grace", TERRACE, *chosen, *options)


def frame_sets(cameras: Sequence[str]) -> dict[int, dict[str, bytes]]:
    """The test frames' JPEG files."""
    paths = {camera: numbered_images(TERRACE / "Image_subsets" / camera) for camera in cameras}
    return {
        frame: {camera: paths[camera][frame].read_bytes() for camera in cameras}
        for frame in paths[cameras[0]]
        if frame in TERRACE_TEST
    }


def scored(tracks: Table) -> Scores:
    return score(read_table(TERRACE / "truth.csv").only(tracks.frame_numbers), tracks)


def served(client: Client, package: Path, cameras: Sequence[str]) -> Scores:
    """Send these cameras' test frames with default settings. The model's other cameras count as lost."""
    sets = frame_sets(cameras)
    with client.stream("terrace", model=package.name) as stream:
        results = list(stream.track_all((images, frame / TERRACE_FPS) for frame, images in sets.items()))
    return scored(Table.from_tracks(zip(sets, (result.tracks for result in results), strict=True)))


def print_table(headings: Sequence[str], rows: dict[str, list[list[float]]]) -> None:
    """Each row has one list of figures for each seed. A cell is their median, then their range."""
    print(f"| | {' | '.join(headings)} |\n|---|{'---|' * len(headings)}")
    for name, seeds in rows.items():
        cells = (f"{np.median(one):.1f} ({min(one):.1f}–{max(one):.1f})" for one in zip(*seeds, strict=True))
        print(f"| {name} | {' | '.join(cells)} |")
