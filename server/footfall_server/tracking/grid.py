"""A spatial index over detections of any size, spread over any area.

Detections fall into levels by size, and each level has cells in proportion. The cells of one row stand
side by side in a hash table, so a search reads one run of memory for each row that it crosses.
"""

import math
from typing import NamedTuple

import numpy as np

from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.store import LOG_HEIGHT, X, Y

_LEVEL_STEP = math.log(3.0)
_LEVELS = 40
_CELL_SIZES = 1.5 * np.exp(_LEVEL_STEP * (np.arange(_LEVELS) - _LEVELS // 2))
_FAR = 1e15
_SEARCH_BUDGET = 1 << 21
_MIN_SEARCH_LIMIT = 128

_ENTRY = np.dtype([("x", float), ("y", float), ("log_size", float), ("line", np.int32), ("row", np.int32)])


class Grid(NamedTuple):
    entries: np.ndarray
    starts: np.ndarray
    """Where each bucket of the table begins in `entries`."""
    lowest_level: int
    highest_level: int


class Window(NamedTuple):
    """The centres and log heights to look for."""

    x: float
    y: float
    reach_x: float
    reach_y: float
    min_log_size: float
    max_log_size: float


@kernel
def search_limit(searches: int) -> int:
    """How many detections each search may look at, so that a pile of them cannot take quadratic time."""
    return max(_MIN_SEARCH_LIMIT, _SEARCH_BUDGET // max(searches, 1))


@kernel
def _level(log_size: float) -> int:
    return int(min(max(log_size / _LEVEL_STEP + _LEVELS // 2, 0.0), _LEVELS - 1.0))


@kernel
def _cell(coordinate: float, level: int) -> int:
    return math.floor(min(max(coordinate / _CELL_SIZES[level], -_FAR), _FAR))


@kernel
def _line(cell_y: int, level: int) -> int:
    """A row of cells' hash, which is also its offset in the table."""
    return ((cell_y * _LEVELS + level) * 0x2545F4914F6CDD1D >> 32) & 0x7FFFFFFF


@kernel
def build(detections: np.ndarray) -> Grid:
    count = len(detections)
    buckets = 16
    while buckets < 2 * count:
        buckets *= 2
    starts = np.zeros(buckets + 2, np.int32)
    keys = np.zeros(2 * count, np.int32)
    lowest, highest = _LEVELS, -1
    for row in range(count):
        place = detections[row].place
        level = _level(place[LOG_HEIGHT])
        lowest, highest = min(lowest, level), max(highest, level)
        line = _line(_cell(place[Y], level), level)
        bucket = (line + _cell(place[X], level)) & (buckets - 1)
        keys[2 * row], keys[2 * row + 1] = line, bucket
        starts[bucket + 2] += 1
    for bucket in range(buckets):
        starts[bucket + 2] += starts[bucket + 1]
    entries = np.empty(count, _ENTRY)
    for row in range(count):
        place, bucket = detections[row].place, keys[2 * row + 1]
        entry = entries[starts[bucket + 1]]
        starts[bucket + 1] += 1
        entry.x, entry.y, entry.log_size = place[X], place[Y], place[LOG_HEIGHT]
        entry.line, entry.row = keys[2 * row], row
    return Grid(entries, starts, lowest, highest)


@kernel
def _holds(window: Window, entry: Record) -> bool:
    return (
        (abs(entry.x - window.x) <= window.reach_x)
        & (abs(entry.y - window.y) <= window.reach_y)
        & (window.min_log_size <= entry.log_size)
        & (entry.log_size <= window.max_log_size)
    )


@kernel
def search(grid: Grid, window: Window, limit: int, turn: int, found: np.ndarray) -> int:
    """Write the rows of the detections in the window to `found`, and return how many there are.

    Rows of cells are read from the middle outwards until `limit` detections have been looked at. Where one
    holds more than that, `turn` picks the part to read, so that different searches see different parts.
    """
    entries, starts = grid.entries, grid.starts
    buckets = len(starts) - 2
    count = 0
    lowest = max(_level(window.min_log_size), grid.lowest_level)
    cells = 4.0 * window.reach_x * window.reach_y / _CELL_SIZES[min(lowest, _LEVELS - 1)] ** 2
    if len(entries) <= min(cells, limit):  # Reading everything once is quicker.
        for index in range(len(entries)):
            found[count] = entries[index].row
            count += _holds(window, entries[index])
        return count
    for level in range(lowest, min(_level(window.max_log_size), grid.highest_level) + 1):
        left = _cell(window.x - window.reach_x, level)
        columns = min(_cell(window.x + window.reach_x, level) - left + 1, buckets)
        top, bottom = _cell(window.y - window.reach_y, level), _cell(window.y + window.reach_y, level)
        middle = _cell(window.y, level)
        for step in range(min(2 * max(middle - top, bottom - middle) + 1, limit)):
            cell_y = middle + ((step + 1) // 2 if step & 1 else -step // 2)
            if not top <= cell_y <= bottom:
                continue
            line = _line(cell_y, level)
            bucket = (line + left) & (buckets - 1)
            first, end = starts[bucket], bucket + columns
            run = (starts[end] if end <= buckets else len(entries) + starts[end - buckets]) - first
            if run > limit:
                first += turn * 7919 % (run - limit + 1)
                run = limit
            limit -= run
            for index in range(first, first + run):
                entry = entries[index if index < len(entries) else index - len(entries)]
                found[count] = entry.row
                count += (entry.line == line) & _holds(window, entry) & (count < len(entries))
    return count
