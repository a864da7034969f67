"""A vast square under one camera of very many pixels, in which the nearest people dwarf the farthest."""

import itertools
from collections.abc import Iterator

import numpy as np

from footfall.images import Size
from footfall.site import Camera, Floor, Site
from footfall_server.simulation.scene import Scene
from footfall_server.simulation.shot import Shot, View

GIGAPIXEL_DEMO_SEED = 1_000_001
"""The demo scores itself on this seed, so nothing may be trained or tuned on it."""
PANDA_SIZE = (26_753, 15_052)
SMALLEST_PERSON_PX = 60
PERSON_HEIGHT_M = 1.72
FOCAL_IN_WIDTHS = 0.8
HORIZON_SHARE = 0.02
"""How far down the picture the horizon lies."""
STROLL_MARGIN_M = 6.0


def gigapixel_scene(
    seed: int, people: int = 4000, size: Size = PANDA_SIZE, mast_m: float = 16.0, knot: int = 5
) -> Scene:
    """The farthest people are about 60 pixels tall at any size; at the default the nearest are 1,200.

    People start in knots of about `knot`. Larger knots and a lower mast hide more of them.
    """
    camera = mast_camera(size, HORIZON_SHARE * size[1], mast_m)
    rng = np.random.default_rng(seed)
    near_m = camera.to_floor((size[0] / 2, size[1]))[0][1]
    far_m = max(camera.focal_px[0] * PERSON_HEIGHT_M / SMALLEST_PERSON_PX, 2 * near_m)
    # Even in distance, which puts about half the people within twice the smallest size.
    ahead_m = rng.uniform(near_m, far_m, people // knot + 1)
    knots_m = np.column_stack([ahead_m * rng.uniform(-0.48, 0.48, len(ahead_m)) / FOCAL_IN_WIDTHS, ahead_m])
    return scene_around(camera, rng.choice(knots_m, people) + rng.normal(0, 1.2, (people, 2)), seed)


def mast_camera(size: Size, horizon_px: float, mast_m: float) -> Camera:
    """A camera above the origin that looks along y, with the horizon in that row of its picture."""
    focal_px = FOCAL_IN_WIDTHS * size[0]
    return Camera(
        name="mast",
        width_px=size[0],
        height_px=size[1],
        focal_px=(focal_px, focal_px),
        centre_px=((size[0] - 1) / 2, (size[1] - 1) / 2),
        position_m=(0, 0, mast_m),
        heading_deg=90,
        tilt_down_deg=np.degrees(np.arctan((size[1] / 2 - horizon_px) / focal_px)),
    )


def scene_around(camera: Camera, places_m: np.ndarray, seed: int) -> Scene:
    """People who start at these places, on a floor just large enough for them."""
    x_m, y_m = np.column_stack(
        [places_m.min(axis=0) - STROLL_MARGIN_M, places_m.max(axis=0) + STROLL_MARGIN_M]
    )
    floor = Floor(x_m=x_m.tolist(), y_m=y_m.tolist())
    return Scene(Site(name="square", floor=floor, cameras=(camera,)), places_m, seed)


def training_cuts(seed: int, size: Size, heights_px: tuple[float, float]) -> Iterator[View]:
    """Endless cuts of varied scenes, most around someone who is between `heights_px` tall in the cut."""
    rng = np.random.default_rng(seed)
    while True:
        scene_seed = int(rng.integers(2**32, 2**63))  # Never a seed that a person would pick.
        width = int(rng.integers(8_000, PANDA_SIZE[0]))
        people = int(rng.uniform(0.02, 0.15) * width)
        mast_m, knot = rng.uniform(6, 20), int(rng.choice([2, 5, 10, 20, 30]))
        scene = gigapixel_scene(scene_seed, people, (width, width * 9 // 16), mast_m, knot)
        yield from itertools.islice(_cuts(scene.shot(), size, heights_px, rng), 80)


def _cuts(
    shot: Shot, size: Size, heights_px: tuple[float, float], rng: np.random.Generator
) -> Iterator[View]:
    boxes = shot.sightings().boxes
    own_heights_px = boxes[:, 3] - boxes[:, 1]
    while True:
        # Near people are few, and are seen from higher up, so they are chosen more often.
        chosen = rng.choice(len(boxes), p=own_heights_px / own_heights_px.sum())
        span_px = np.multiply(size, own_heights_px[chosen] / np.exp(rng.uniform(*np.log(heights_px))))
        centre_px = (boxes[chosen, :2] + boxes[chosen, 2:]) / 2
        if rng.random() < 0.15:  # Houses, trees and bare ground, which are mostly at the top.
            centre_px = rng.random(2) ** (1, 3) * shot.size
        left, top = (centre_px - rng.random(2) * span_px).astype(int).tolist()
        yield shot.view((left, top, left + round(span_px[0]), top + round(span_px[1])), size)
