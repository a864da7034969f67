"""Pooled HOTA of every tracker, keeping every 1st, 5th and 12th frame."""

import typer

from benchmarks.footage import DATA
from benchmarks.report import print_header, print_row
from benchmarks.trackers import contenders
from benchmarks.trackers.sequences import mot17, mot20
from footfall_server.scoring import pool

STEPS = (1, 5, 12)


def main(peers: bool = True) -> None:
    factories = contenders.ours() | (contenders.peers() if peers else {})
    sets = {
        "MOT17, YOLOX, second halves": mot17(DATA, "det_yolox.txt", "second"),
        "MOT17, public, whole": mot17(DATA, "det.txt", "whole"),
        "MOT20-01, YOLOX": [mot20(DATA)],
        "MOT17, public, second halves": mot17(DATA, "det.txt", "second"),
    }
    print_header("Tracker", *sets)
    for name, factory in factories.items():
        cells = (
            " / ".join(f"{pool(one.run(factory, step) for one in sequences).hota:.1f}" for step in STEPS)
            for sequences in sets.values()
        )
        print_row(name, *cells)


if __name__ == "__main__":
    typer.run(main)
