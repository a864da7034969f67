"""The paving and the house fronts, as pictures that repeat every `PERIOD_M` metres."""

import cv2
import numpy as np

from footfall_server.simulation.court import BAY_M
from footfall_server.simulation.looks import palette

TEXEL_M = 0.02
PERIOD_M = 24.0
WALL_HEIGHT_M = 10.0

_STONE = palette("d9cdb8", "d4cec4", "dcc9ae", "cfcbc0")
_INLAY = palette("b98d74", "98a0a6", "b3a184")
_PLASTER = palette("e8c48f", "d98f6c", "f0e3c8", "a9c0c4", "e3a98f", "c4c9a0")
_AWNINGS = palette("b8413a", "2f6f6a", "2f4f7f", "d9952f")
_GLASS, _FRAME, _PLINTH = palette("4a6378", "f4efe4", "9b9285")


def _texels(length_m: float) -> int:
    return round(length_m / TEXEL_M)


def paving(rng: np.random.Generator) -> np.ndarray:
    """Slabs in a grid of darker bands, with rings around the middle."""
    side, slab = _texels(PERIOD_M), _texels(0.5)
    y, x = np.ogrid[:side, :side]
    radius_m = np.hypot(x - side / 2, y - side / 2) * TEXEL_M
    bands = ((x // slab) % 8 == 0) | ((y // slab) % 8 == 0)
    inlaid = np.where(radius_m < 3.5, radius_m % 1.5 < 0.5, bands)
    shading = rng.normal(1, 0.022, (side // slab, side // slab))[y // slab, x // slab]
    shading *= 1 - 0.1 * ((x % slab == 0) | (y % slab == 0))
    shading *= cv2.resize(rng.normal(1, 0.015, (16, 16)), (side, side), interpolation=cv2.INTER_CUBIC)
    stone = rng.choice(_STONE)
    colours = np.array([stone, 0.35 * stone + 0.65 * rng.choice(_INLAY)], np.float32)[inlaid.astype(int)]
    return cv2.convertScaleAbs(colours * shading[..., None].astype(np.float32))


def house_fronts(rng: np.random.Generator) -> np.ndarray:
    """One house a bay, with the ground in the first row."""
    return np.hstack([_house(plaster, rng.choice(_AWNINGS)) for plaster in rng.permutation(_PLASTER)])


def _house(plaster: np.ndarray, awning: np.ndarray) -> np.ndarray:
    house = np.empty((_texels(WALL_HEIGHT_M), _texels(BAY_M), 3), np.uint8)

    def panel(centre_m: float, width_m: float, bottom_m: float, top_m: float, colour: np.ndarray) -> None:
        columns = slice(_texels(centre_m - width_m / 2), _texels(centre_m + width_m / 2))
        house[_texels(bottom_m) : _texels(top_m), columns] = colour

    middle_m = BAY_M / 2
    panel(middle_m, BAY_M, 0, WALL_HEIGHT_M, plaster)
    panel(middle_m, BAY_M, 0, 0.45, _PLINTH)
    panel(middle_m, BAY_M, 3.2, 3.35, _FRAME)
    panel(middle_m, BAY_M, WALL_HEIGHT_M - 0.4, WALL_HEIGHT_M, 0.7 * plaster)
    panel(middle_m, 3.1, 0.45, 2.4, _FRAME)
    panel(middle_m, 2.9, 0.6, 2.4, _GLASS)
    panel(middle_m, 1.4, 0, 2.4, _FRAME)
    panel(middle_m, 1.2, 0, 2.4, 0.5 * _GLASS)
    for stripe in range(11):
        panel(middle_m + 0.3 * (stripe - 5), 0.3, 2.35, 2.95, _FRAME if stripe % 2 else awning)
    for centre_m in (middle_m - 0.95, middle_m + 0.95):
        for sill_m in (4.0, 6.9):
            panel(centre_m, 1.6, sill_m, sill_m + 1.6, 0.6 * awning + 0.3 * plaster)
            panel(centre_m, 0.95, sill_m - 0.1, sill_m + 1.7, _FRAME)
            panel(centre_m, 0.75, sill_m + 0.05, sill_m + 1.55, _GLASS)
    return house
