"""Line counts on the test frames of PETS and Terrace, forward / backward, beside those of the true tracks."""

import json
from pathlib import Path

import numpy as np

from benchmarks import footage
from benchmarks.adapt.accuracy import adapted_pets, adapted_terrace
from benchmarks.report import print_header, print_row
from footfall import BoxDetections, Client, FloorDetections, local_server
from footfall.commands.options import FrameRange
from footfall.files import Table, read_table
from footfall.site import Layout
from footfall.v1 import tracker_pb2 as pb
from footfall_server.analytics.anchors import PERSON_HEIGHT_M, Anchors
from footfall_server.analytics.counting import Counter
from footfall_server.tracking import TrackUpdate

NOISE_M, SEEDS = 0.05, range(20)


def truth_of(path: Path, frames: FrameRange) -> Table:
    truth = read_table(path)
    truth = truth.only(frame for frame in truth.frame_numbers if frame in frames)
    return truth if truth.scores is None else truth[truth.scores != 0]


def places_of(rows: Table) -> np.ndarray:
    return rows.positions_m if rows.boxes is None else rows.boxes


def every_change_of_side(truth: Table, layout: Layout) -> str:
    """With no margin, so a true track that jitters on the line counts many times."""
    places, (start, _) = places_of(truth), layout.lines[0].points
    right = np.sign(
        start[1] - places[:, 1] if truth.boxes is None else places[:, ::2].mean(axis=1) - start[0]
    )
    steps = np.concatenate(
        [np.diff(right[(truth.ids == one) & (right != 0)]) for one in np.unique(truth.ids)]
    )
    return f"{(steps > 0).sum()} / {(steps < 0).sum()}"


def of_true_tracks(truth: Table, layout: Layout) -> str:
    counter = Counter(layout)
    for frame, rows in truth.by_frame():
        tracks = TrackUpdate(
            rows.ids + 1, np.ones(len(rows)), np.ones(len(rows), bool), np.zeros((len(rows), 2))
        )
        counter.update(frame, tracks, Anchors(layout, places_of(rows), None, None), result := pb.Result())
    return f"{result.lines[0].forward} / {result.lines[0].backward}"


def of_noisy_truth(client: Client, truth: Table, layout: Layout, fps: float, seed: int) -> str:
    """Through the tracker, which is told no IDs. A box is shifted by that length at its own scale."""
    random = np.random.default_rng(seed)
    with client.stream("noisy", site=layout) as stream:
        for frame, rows in truth.by_frame():
            noise_m, scores = random.normal(0, NOISE_M, (len(rows), 2)), np.full(len(rows), 0.9)
            if rows.boxes is None:
                found = FloorDetections(rows.positions_m + noise_m, scores)
            else:
                px_per_m = (rows.boxes[:, 3:] - rows.boxes[:, 1:2]) / PERSON_HEIGHT_M
                found = BoxDetections(rows.boxes + np.tile(noise_m * px_per_m, 2), scores)
            line = stream.track(found, frame / fps).lines["middle"]
    return f"{line.forward} / {line.backward}"


def of_run(tracks: Path) -> str:
    return "{forward} / {backward}".format(
        **json.loads(tracks.read_text().splitlines()[-1])["crossings"]["middle"]
    )


def main() -> None:
    pets = truth_of(footage.PETS / "gt.txt", footage.PETS_TEST), footage.PETS_LAYOUT
    terrace = truth_of(footage.TERRACE / "truth.csv", footage.TERRACE_TEST), footage.terrace_site()
    print_header("", "PETS, x = 384 px", "Terrace, y = 4 m")
    print_row(
        "True tracks, every change of side", every_change_of_side(*pets), every_change_of_side(*terrace)
    )
    print_row("True tracks, by our rule", of_true_tracks(*pets), of_true_tracks(*terrace))
    with local_server("none") as server, Client(server.address) as client:
        cases = (*pets, footage.PETS_FPS), (*terrace, footage.TERRACE_FPS)
        counts = [[of_noisy_truth(client, *case, seed) for seed in SEEDS] for case in cases]
    tallies = (", ".join(f"{one} ({each.count(one)} seeds)" for one in sorted(set(each))) for each in counts)
    print_row("True positions with 5 cm of noise", *tallies)
    print_row(
        "Images, general detector",
        of_run(footage.pets_tracks("general")),
        of_run(footage.terrace_tracks("general")),
    )
    adapted = (
        footage.pets_tracks("adapted", f"--model={adapted_pets()}"),
        footage.terrace_tracks("adapted", f"--model={adapted_terrace()}"),
    )
    print_row("Images, adapted model", *map(of_run, adapted))


if __name__ == "__main__":
    main()
