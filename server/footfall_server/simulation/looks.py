"""What tells one walker from another: size, clothes, hair and a bag."""

import numpy as np

_COLOURS = ("skin", "hair", "top", "forearm", "legwear", "shin", "shoe", "bag")
LOOKS = np.dtype(
    [
        ("height_m", float),
        ("girth", float),
        ("long_hair", bool),
        ("backpack", bool),
        *((part, float, 3) for part in _COLOURS),
    ]
)


def palette(*colours: str) -> np.ndarray:
    """RGB rows from hexadecimal colours."""
    return np.array([list(bytes.fromhex(colour)) for colour in colours], float)


_SKIN = palette("f3cfb3", "e5b48f", "c98f63", "9c6644", "6b432c")
_HAIR = palette("1c1917", "2e2019", "4f3422", "8a5a2b", "d1ab62", "b8b5b0")
_TOPS = palette(
    *("d9433b", "ee7b30", "f2c23e", "5aa05a", "1f8a8a", "3478c9", "23375f", "7b55a8"),
    *("e58aa8", "f1efe8", "2b2d33", "7d8590", "8c2f39", "56663b", "9cc7e6", "b98f5e"),
)
_LEGWEAR = palette("24324d", "3b5680", "6482a8", "1e1f24", "4a4d55", "b5a27f", "5b4636", "dcd8ce")
_SHOES = palette("f0f0ec", "1b1b1e", "4d3524", "55595f")


def random_looks(count: int, rng: np.random.Generator) -> np.ndarray:
    def one_of(colours: np.ndarray, spread: float) -> np.ndarray:
        return np.clip(rng.choice(colours, count) + rng.normal(0, spread, (count, 3)), 0, 255)

    def chance(share: float) -> np.ndarray:
        return rng.random(count) < share

    looks = np.zeros(count, LOOKS)
    looks["height_m"] = np.where(chance(0.06), rng.uniform(1.1, 1.45, count), rng.normal(1.72, 0.09, count))
    looks["girth"] = rng.uniform(0.9, 1.25, count)
    looks["long_hair"], looks["backpack"] = chance(0.35), chance(0.3)
    looks["skin"], looks["hair"] = one_of(_SKIN, 3), one_of(_HAIR, 3)
    looks["top"], looks["bag"] = one_of(_TOPS, 10), 0.7 * one_of(_TOPS, 10)
    looks["legwear"], looks["shoe"] = one_of(_LEGWEAR, 5), one_of(_SHOES, 3)
    looks["forearm"] = np.where(chance(0.4)[:, None], looks["skin"], looks["top"])
    looks["shin"] = np.where(chance(0.2)[:, None], looks["skin"], looks["legwear"])
    return looks
