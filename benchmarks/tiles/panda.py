"""A simulated scene with people placed and sized as in PANDA's IMG_02_29, beside SAHI."""

from collections.abc import Iterator

import numpy as np
import typer

from benchmarks.tiles.race import print_race, race
from benchmarks.tiles.scenes import panda_scene
from footfall_server.demo.footage import Simulated, truth_table
from footfall_server.simulation import Scene

FPS, PIECE_PX = 2.0, 2048


def main(length: int = 5, seed: int = 1) -> None:
    truths = []

    def frames() -> Iterator[np.ndarray]:
        for capture in Simulated(panda_scene(seed), Scene.shot, FPS, length):
            shot, (width, height) = capture.content, capture.content.size
            image = np.empty((height, width, 3), np.uint8)
            for top in range(0, height, PIECE_PX):
                for left in range(0, width, PIECE_PX):
                    right, bottom = min(left + PIECE_PX, width), min(top + PIECE_PX, height)
                    image[top:bottom, left:right] = shot.cut(
                        (left, top, right, bottom), (right - left, bottom - top)
                    )
            truths.append((shot.sightings().ids, shot.sightings().boxes))
            yield image

    runs = race("crowd", frames(), FPS)
    print_race(runs, truth_table(truths, "boxes"))


if __name__ == "__main__":
    typer.run(main)
