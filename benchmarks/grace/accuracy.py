"""The default model on Terrace: four cameras, each of them lost in turn, and C1+C3."""

from collections import defaultdict
from pathlib import Path

import typer

from benchmarks.grace.terrace import CAMERAS, PAIR, SEEDS, print_table, served, trained
from footfall import Client
from footfall.local import local_server


def main(runs: Path = Path("build/grace"), seeds: int = len(SEEDS)) -> None:
    """Train into RUNS whatever is not there yet, and score it through a server."""
    rows = defaultdict(list)
    for seed in SEEDS[:seeds]:
        four = trained(runs / f"four-{seed}", CAMERAS, seed)
        pair = trained(runs / f"pair-{seed}", PAIR, seed)
        cases = {"Four cameras": (four, CAMERAS), "Trained and run on C1+C3": (pair, PAIR)}
        for lost in CAMERAS:
            cases[f"Four cameras, {lost} lost"] = four, tuple(name for name in CAMERAS if name != lost)
        with local_server(four, pair) as server, Client(server.address) as client:
            for name, (package, cameras) in cases.items():
                scores = served(client, package, cameras)
                rows[name].append([scores.moda, scores.mota, scores.idf1, scores.switches])
    print_table(["MODA", "MOTA", "IDF1", "Switches"], rows)


if __name__ == "__main__":
    typer.run(main)
