"""What the simulator costs on one thread: python -m benchmarks.simulation.speed"""

import itertools
import statistics
import timeit
from collections.abc import Callable

import cv2

from footfall.site import Camera, Floor, Site
from footfall_server.simulation import Scene, plaza_scene

TILE_PX = 1024
MAST = Camera(
    name="mast",
    width_px=26_753,
    height_px=15_052,
    focal_px=(22_000, 22_000),
    centre_px=(13_376, 7_525.5),
    position_m=(0, -30, 30),
    heading_deg=90,
    tilt_down_deg=22,
)


def report(what: str, call: Callable[[], object]) -> None:
    call()
    print(f"{what}: {1000 * statistics.median(timeit.repeat(call, number=1, repeat=15)):.1f} ms")


def tiles(people: int, side_m: float) -> None:
    scene = Scene(
        Site(floor=Floor(x_m=(-side_m / 2, side_m / 2), y_m=(0, side_m)), cameras=(MAST,)), people, 0
    )
    lefts = itertools.count(13_000)
    tile = MAST.cropped(next(lefts), 7_000, TILE_PX, TILE_PX)
    report(f"{people} walkers, a step of 0.1 s", lambda: scene.advance(0.1))
    report(f"{people} walkers, the same tile again", lambda: scene.view(tile))
    report(
        f"{people} walkers, a new tile",
        lambda: scene.view(MAST.cropped(next(lefts), 7_000, TILE_PX, TILE_PX)),
    )


if __name__ == "__main__":
    cv2.setNumThreads(1)
    report("plaza, four views", plaza_scene(0).images)
    tiles(people=400, side_m=60)
    tiles(people=4000, side_m=190)
