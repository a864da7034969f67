"""The pixels of each planned window, from whatever the client sends.

The detector never sees a client's tiles, only the pyramid's windows, so a client's seams do not matter.
"""

import math
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import cv2
import numpy as np
from cachetools import LRUCache, cached

from footfall.errors import DroppedError
from footfall.images import Region, Size, resize
from footfall.tiles import ArrayFrame
from footfall_server.detection.models import PADDING_GREY
from footfall_server.detection.tiling.pyramid import Pyramid
from footfall_server.service import limits
from footfall_server.service.tile_inbox import EncodedTile, TileInbox

DECODED_BYTES = 192 << 20
# Testing whether a window is covered takes longer with each tile, so one that needs more waits for the end.
EARLY_WINDOW_TILES = 64


@dataclass(frozen=True)
class Pane:
    image: np.ndarray | None
    """None if nothing of the window came."""
    holes: np.ndarray = field(default_factory=lambda: np.empty((0, 4), int))
    faults: Sequence[str] = ()


Panes = AsyncIterator[tuple[int, Callable[[], Pane]]]
"""Each planned window once, as soon as it can be drawn, with the function that draws it."""
Decoder = Callable[[EncodedTile, Size], np.ndarray]


async def from_whole_frame(pyramid: Pyramid, plan: np.ndarray, frame: ArrayFrame) -> Panes:
    def cut(window: int) -> Pane:
        return Pane(frame.cut(*pyramid.window(window)))

    for window in plan.tolist():
        yield window, partial(cut, window)


async def from_wanted_tiles(pyramid: Pyramid, plan: np.ndarray, inbox: TileInbox) -> Panes:
    """Each tile is one window, and is let go as soon as the detector has seen it."""
    wanted = {pyramid.window(window)[0]: window for window in plan.tolist()}
    async for tile in inbox:
        if (window := wanted.pop(tile.region, None)) is None:
            raise DroppedError(f"the tile at {tile.region} was not asked for, or came twice")
        yield window, partial(_paint, *pyramid.window(window), [tile], _decode)
    for window in wanted.values():
        yield window, partial(_paint, *pyramid.window(window), [], _decode)


async def from_any_tiles(pyramid: Pyramid, plan: np.ndarray, inbox: TileInbox) -> Panes:
    """Tiles are kept as they were sent until their last window is done; only a few are decoded at a time."""
    cache: LRUCache = LRUCache(DECODED_BYTES, getsizeof=lambda pixels: pixels.nbytes)
    decode = cached(cache, condition=threading.Condition())(_decode)
    regions, held_bytes = pyramid.regions[plan], 0
    waiting: dict[int, list[EncodedTile]] = {window: [] for window in plan.tolist()}
    async for tile in inbox:
        held_bytes += len(tile.frame.data)
        limits.at_most(limits.MAX_UNASKED_TILE_BYTES, held_bytes, "bytes of tiles (send JPEG, or set `ask`)")
        crossed = ((regions[:, :2] < tile.region[2:]) & (regions[:, 2:] > tile.region[:2])).all(axis=1)
        for window in filter(waiting.__contains__, plan[crossed].tolist()):
            tiles, (region, size) = waiting[window], pyramid.window(window)
            tiles.append(tile)
            if len(tiles) <= EARLY_WINDOW_TILES and _covered_sharply(region, size, tiles):
                yield window, partial(_paint, region, size, waiting.pop(window), decode)
    for window, tiles in waiting.items():
        yield window, partial(_paint, *pyramid.window(window), tiles, decode)


def _decode(tile: EncodedTile, size: Size) -> np.ndarray:
    return resize(tile.frame.pixels(size), size)


def _sharpness(tile: EncodedTile) -> float:
    """The tile's pixels for each of the frame's; 0 for one that cannot be read."""
    try:
        return tile.frame.size[0] / (tile.region[2] - tile.region[0])
    except DroppedError:
        return 0.0


def _place(tile: Region, region: Region, size: Size) -> tuple[int, ...]:
    """Where a tile lies in a window's image, rounded so that neighbours meet."""
    scales = size[0] / (region[2] - region[0]), size[1] / (region[3] - region[1])
    return tuple(
        math.floor((side - region[axis % 2]) * scales[axis % 2] + 0.5) for axis, side in enumerate(tile)
    )


def _covered_sharply(region: Region, size: Size, tiles: list[EncodedTile]) -> bool:
    covered, needed = np.zeros(size[::-1], bool), size[0] / (region[2] - region[0])
    for tile in tiles:
        if _sharpness(tile) >= 0.9 * needed:
            left, top, right, bottom = (max(0, side) for side in _place(tile.region, region, size))
            covered[top:bottom, left:right] = True
    return bool(covered.all())


def _paint(region: Region, size: Size, tiles: list[EncodedTile], decode: Decoder) -> Pane:
    """Sharper tiles go over blurrier ones."""
    image, bare = np.full((size[1], size[0], 3), PADDING_GREY, np.uint8), np.ones(size[::-1], np.uint8)
    faults = []
    for tile in sorted(tiles, key=lambda tile: (_sharpness(tile), tile.region)):
        place = _place(tile.region, region, size)
        left, top, right, bottom = (
            max(0, place[0]),
            max(0, place[1]),
            min(size[0], place[2]),
            min(size[1], place[3]),
        )
        if left < right and top < bottom:
            try:
                image[top:bottom, left:right] = _part(tile, place, (left, top, right, bottom), decode)
                bare[top:bottom, left:right] = 0
            except DroppedError as error:
                faults.append(f"a tile was left out: {error}")
    if not bare.any():
        return Pane(image, faults=faults)
    gaps = cv2.connectedComponentsWithStats(bare, connectivity=4)[2][1:]
    scale = np.tile(np.subtract(region[2:], region[:2]) / size, 2)
    holes = np.hstack([gaps[:, :2], gaps[:, :2] + gaps[:, 2:4]]) * scale + np.tile(region[:2], 2)
    return Pane(None if bare.all() else image, holes.round().astype(int), faults)


def _part(tile: EncodedTile, place: tuple[int, ...], part: Region, decode: Decoder) -> np.ndarray:
    """`part` of a window's image, from the tile that lies at `place` in it."""
    placed = np.subtract(place[2:], place[:2])
    # Halvings of the tile's own size, so that all the windows of a level share one decoding.
    shrink = 2 ** max(0, math.floor(math.log2(np.divide(tile.frame.size, placed).min()) + 0.1))
    frame = ArrayFrame(
        decode(tile, (max(1, tile.frame.size[0] // shrink), max(1, tile.frame.size[1] // shrink)))
    )
    inside = (np.reshape(part, (2, 2)) - place[:2]) * frame.size / placed
    start = np.minimum(inside[0].round(), np.subtract(frame.size, 1))
    source = np.concatenate([start, np.maximum(inside[1].round(), start + 1)]).astype(int)
    return frame.cut(tuple(source.tolist()), (part[2] - part[0], part[3] - part[1]))
