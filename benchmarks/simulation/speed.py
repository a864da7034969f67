"""What the simulator costs on one thread: python -m benchmarks.simulation.speed"""

import statistics
import timeit
from collections.abc import Callable

import cv2

from footfall_server.simulation import gigapixel_scene, plaza_scene

CUT = (384, 384)


def report(what: str, call: Callable[[], object], each_of: int = 1) -> None:
    call()
    print(f"{what}: {1000 * statistics.median(timeit.repeat(call, number=1, repeat=7)) / each_of:.1f} ms")


def gigapixel(people: int) -> None:
    scene = gigapixel_scene(0, people)
    shot = scene.shot()
    boxes = [(x, y, x + CUT[0], y + CUT[1]) for x in range(0, 26_000, 2600) for y in range(500, 15_000, 1450)]
    report(f"{people} people, a step of 0.1 s and a shot", lambda: (scene.advance(0.1), scene.shot()))
    report(f"{people} people, a cut", lambda: [shot.cut(box, CUT) for box in boxes], len(boxes))
    report(f"{people} people, the overview", lambda: shot.cut((0, 0, *shot.size), (2048, 1152)))
    report(f"{people} people, the truth", shot.sightings)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    plaza = plaza_scene(0)
    report("plaza, a step and four views", lambda: (plaza.advance(0.1), plaza.images()))
    gigapixel(400)
    gigapixel(4000)
