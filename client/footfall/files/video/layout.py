"""Where the views and the floor plan stand in the picture. Every side is even, as H.264 needs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

Size = tuple[int, int]

GAP = 8
TITLE_HEIGHT = 40
_ROOM_FOR_A_FEW_VIEWS = 960, 660
_ROOM_FOR_MANY_VIEWS = 1320, 800
_LOWEST_PLAN = 400


@dataclass(frozen=True, slots=True)
class Tile:
    left: int
    top: int
    size: Size

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.size[1]), slice(self.left, self.left + self.size[0])


def fit(size: Size, room: tuple[float, float]) -> Size:
    """The largest size of that shape within `room`."""
    scale = min(room[0] / size[0], room[1] / size[1])
    return _even(size[0] * scale), _even(size[1] * scale)


def arrange(view_sizes: Mapping[str, Size], plan_aspect: float) -> tuple[dict[str, Tile], Tile]:
    """The views in the grid that shows them largest, and the plan to their right."""
    if not view_sizes:
        return {}, Tile(GAP, TITLE_HEIGHT, (_even(672 * min(max(plan_aspect, 0.9), 1.8)), 672))
    count = len(view_sizes)
    room = _ROOM_FOR_A_FEW_VIEWS if count <= 4 else _ROOM_FOR_MANY_VIEWS

    def fitted(columns: int) -> list[Size]:
        cell = room[0] / columns, room[1] / math.ceil(count / columns)
        return [fit(size, cell) for size in view_sizes.values()]

    columns = max(range(1, count + 1), key=lambda columns: sum(map(math.prod, fitted(columns))))
    sizes = fitted(columns)
    step_x, step_y = (max(sides) + GAP for sides in zip(*sizes, strict=True))
    grid_height = math.ceil(count / columns) * step_y - GAP
    height = max(grid_height, _LOWEST_PLAN)
    top = TITLE_HEIGHT + (height - grid_height) // 2
    tiles = {
        name: Tile(GAP + index % columns * step_x, top + index // columns * step_y, size)
        for index, (name, size) in enumerate(zip(view_sizes, sizes, strict=True))
    }
    plan_width = _even(min(max(height * plan_aspect, 320), 576))
    return tiles, Tile(GAP + columns * step_x, TITLE_HEIGHT, (plan_width, height))


def _even(length: float) -> int:
    return max(2, round(length / 2) * 2)
