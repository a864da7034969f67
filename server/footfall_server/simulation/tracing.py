"""Finding the ground, a wall or the sky along each pixel's ray, as a place in one atlas of textures."""

import math

import cv2
import numpy as np

from footfall_server.simulation.court import BAY_M
from footfall_server.simulation.textures import PERIOD_M, TEXEL_M, WALL_HEIGHT_M
from footfall_server.tracking.compiler import entry_point, kernel

SKY = (176, 208, 235)
_FIRST_WALL_ROW = round(PERIOD_M / TEXEL_M) + 1
_WALL_ROWS = round(WALL_HEIGHT_M / TEXEL_M) + 1
_OUTSIDE = -9.0


def atlas_of(paving: np.ndarray, fronts: np.ndarray, sun: np.ndarray) -> np.ndarray:
    """From the top: the paving; the west, east, south and north walls, each in its light; the sky."""
    walls = [
        cv2.convertScaleAbs(fronts, alpha=0.9 + 0.13 * lit) for lit in (sun[0], -sun[0], sun[1], -sun[1])
    ]
    parts = paving, *walls, np.full((2, *paving.shape[1:]), SKY, np.uint8)
    return np.vstack([cv2.copyMakeBorder(part, 0, 1, 0, 1, cv2.BORDER_REPLICATE) for part in parts])


@kernel
def _texels(length_m: float) -> float:
    return (length_m - PERIOD_M * np.floor(length_m * (1 / PERIOD_M))) * (1 / TEXEL_M)


@entry_point
def trace(
    rays: np.ndarray,
    eye_m: tuple[float, float, float],
    court_m: tuple[float, float, float, float],
    texels: np.ndarray,
    distance_m: np.ndarray,
    ground_m: np.ndarray,
) -> None:
    """Fill in each pixel's place in the atlas, the distance of its wall, and its place on the ground."""
    eye_x, eye_y, eye_z = eye_m
    west, south, east, north = court_m
    paving_x, paving_y = (west + east - PERIOD_M) / 2, (south + north - PERIOD_M) / 2
    for row in range(texels.shape[0]):
        for column in range(texels.shape[1]):
            dx, dy, dz = rays[row, column, 0], rays[row, column, 1], rays[row, column, 2]
            reach = -eye_z / dz
            x, y = eye_x + reach * dx, eye_y + reach * dy
            if dz < 0 and west < x < east and south < y < north:
                across, down = _texels(x - paving_x), _texels(y - paving_y)
                wall_m = math.inf  # Soles reach a little below the ground, which must not hide them.
            else:
                x = y = math.nan
                to_x_wall = abs(((west if dx < 0 else east) - eye_x) / dx)
                to_y_wall = abs(((south if dy < 0 else north) - eye_y) / dy)
                if to_x_wall < to_y_wall:
                    wall, wall_m, along_m = int(dx >= 0), to_x_wall, eye_y + to_x_wall * dy + 3 * BAY_M
                else:
                    wall, wall_m, along_m = 2 + int(dy >= 0), to_y_wall, eye_x + to_y_wall * dx
                height_m = max(eye_z + wall_m * dz, 0.0)
                if height_m < WALL_HEIGHT_M:
                    across, down = _texels(along_m), _FIRST_WALL_ROW + wall * _WALL_ROWS + height_m / TEXEL_M
                else:
                    across, down = _OUTSIDE if math.isnan(dx) else 0.0, _FIRST_WALL_ROW + 4.0 * _WALL_ROWS
            texels[row, column, 0], texels[row, column, 1] = across, down
            distance_m[row, column], ground_m[row, column, 0], ground_m[row, column, 1] = wall_m, x, y
