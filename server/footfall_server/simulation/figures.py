"""People and trees, built from capsules: two balls and the cone between them."""

import numpy as np
from numpy.typing import ArrayLike

from footfall_server.simulation.looks import palette

CAPSULE = np.dtype([("ends_m", float, (2, 3)), ("radii_m", float, 2), ("colour", float, 3)])
HEAD_PARTS = slice(0, 2)
"""Which of a person's capsules make up the head box. The first gives the head's visibility."""

_BARK = palette("5d4634")
_LEAVES = palette("4f8a3c", "63a046", "3f7638", "7cb04e")


def _capsules(count: int, *parts: tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike, ArrayLike]) -> np.ndarray:
    """(count, parts) capsules from start, end, their two radii and a colour, each shared or one a figure."""
    capsules = np.zeros((count, len(parts)), CAPSULE)
    for column, (start, end, start_radius, end_radius, colour) in zip(capsules.T, parts, strict=True):
        column["ends_m"][:, 0], column["ends_m"][:, 1] = start, end
        column["radii_m"][:, 0], column["radii_m"][:, 1] = start_radius, end_radius
        column["colour"] = colour
    return capsules


def _swing(joint: ArrayLike, angle_rad: np.ndarray, length: float) -> np.ndarray:
    """The far end of a limb that hangs from `joint`, swung forwards."""
    return joint + length * np.stack([np.sin(angle_rad), 0 * angle_rad, -np.cos(angle_rad)], axis=1)


def people(walkers: np.ndarray) -> np.ndarray:
    """Capsules (walkers, parts). Figures are laid out in units of height: forward, left, up."""
    looks = walkers["looks"]
    girth, skin, top = looks["girth"], looks["skin"], looks["top"]
    effort = np.minimum(np.linalg.norm(walkers["velocity_mps"], axis=1), 1.0)
    parts: list = [
        ((0.008, 0, 0.935), (0.014, 0, 0.908), 0.054, 0.046, skin),
        ((0.002, 0, 0.944), (-0.008, 0, 0.934), 0.056, 0.056, looks["hair"]),
        ((-0.02, 0, 0.92), (-0.04, 0, 0.83), *np.outer((0.054, 0.045), looks["long_hair"]), looks["hair"]),
        ((0, 0, 0.89), (0, 0, 0.82), 0.026, 0.03, skin),
        ((0, -0.08, 0.795), (0, 0.08, 0.795), 0.042 * girth, 0.042 * girth, top),
        ((-0.09, 0, 0.75), (-0.095, 0, 0.64), *np.outer((0.058, 0.068), looks["backpack"]), looks["bag"]),
    ]
    for side in (1, -1):
        forwards, lifting = (side * effort * wave(walkers["gait_rad"]) for wave in (np.sin, np.cos))
        hip, shoulder = np.array([0, side * 0.045, 0.51]), np.array([0, side * 0.105, 0.79])
        thigh_rad = 0.38 * forwards + 0.1 * effort
        knee = _swing(hip, thigh_rad, 0.24)
        ankle = _swing(knee, thigh_rad - 0.15 * effort - 0.7 * np.maximum(lifting, 0), 0.24)
        elbow = _swing(shoulder + np.array([0, side * 0.025, 0]), -0.35 * forwards, 0.16)
        wrist = _swing(elbow, 0.3 - 0.5 * forwards, 0.135)
        parts += [
            ((0, side * 0.035, 0.76), (0, side * 0.028, 0.56), 0.066 * girth, 0.064 * girth, top),
            (hip, knee, 0.052 * girth, 0.038 * girth, looks["legwear"]),
            (knee, ankle, 0.036 * girth, 0.026, looks["shin"]),
            (ankle, ankle + np.array([0.06, 0, -0.008]), 0.028, 0.022, looks["shoe"]),
            (shoulder, elbow, 0.034 * girth, 0.028 * girth, top),
            (elbow, wrist, 0.026 * girth, 0.02, looks["forearm"]),
            (wrist, _swing(wrist, 0.3 - 0.5 * forwards, 0.03), 0.02, 0.02, skin),
        ]
    capsules = _capsules(len(walkers), *parts)
    capsules["ends_m"] *= looks["height_m"][:, None, None, None]
    capsules["radii_m"] *= looks["height_m"][:, None, None]
    turned = (capsules["ends_m"][..., :2] @ [1, 1j]) * np.exp(1j * walkers["facing_rad"])[:, None, None]
    placed_m = np.stack([turned.real, turned.imag], axis=-1) + walkers["position_m"][:, None, None]
    capsules["ends_m"][..., :2] = placed_m
    return capsules


def trees(places_m: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Capsules (places, parts): a trunk under a cloud of leafy balls."""
    count = len(places_m)
    parts: list = [((0, 0, 0.1), (0, 0, 2.6), 0.12, 0.08, _BARK)]
    for _ in range(60):
        centres_m = np.add((0, 0, 3.1), rng.normal(0, 0.42, (count, 3)).clip(-0.75, 0.75))
        radii_m = rng.uniform(0.2, 0.4, count)
        parts.append((centres_m, centres_m, radii_m, radii_m, rng.choice(_LEAVES, count)))
    capsules = _capsules(count, *parts)
    capsules["ends_m"][..., :2] += places_m[:, None, None]
    return capsules
