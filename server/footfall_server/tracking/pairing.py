"""Pairs heads with bodies by position, for detectors that do not say which belong together."""

import math

import numpy as np

from footfall_server.tracking import detections, grid
from footfall_server.tracking.assignment import EDGE, Graph, assign, with_room
from footfall_server.tracking.compiler import Record, entry_point, kernel
from footfall_server.tracking.store import LOG_HEIGHT, NONE, X, Y

# Mean and spread, for an upright person: the head's centre from the middle of the body's top edge, in
# body widths across and head heights down, and the log of the body's height over the head's.
_ACROSS_SPREAD = 0.2
_DOWN, _DOWN_SPREAD = 0.55, 0.3
_LOG_RATIO, _LOG_RATIO_SPREAD = 1.8, 0.35
_GATE = 3.5


@kernel
def _gain(body: Record, head: Record) -> float:
    across = (head.place[X] - body.place[X]) / body.width / _ACROSS_SPREAD
    down = ((head.place[Y] - body.place[Y] + body.size / 2.0) / head.size - _DOWN) / _DOWN_SPREAD
    ratio = (body.place[LOG_HEIGHT] - head.place[LOG_HEIGHT] - _LOG_RATIO) / _LOG_RATIO_SPREAD
    return _GATE**2 - across**2 - down**2 - ratio**2


@entry_point
def pair_heads(boxes: np.ndarray, head_boxes: np.ndarray) -> np.ndarray:
    """For each head the row of its body, or -1. Both are float64 (n, 4): left, top, right, bottom."""
    bodies, _ = detections.read(boxes, np.zeros(len(boxes)), 1.0, 0.0)
    heads, _ = detections.read(head_boxes, np.zeros(len(head_boxes)), 1.0, 0.0)
    index = grid.build(heads)
    limit = grid.search_limit(len(bodies))
    found = np.zeros(len(heads) + 1, np.int32)
    starts = np.zeros(len(bodies) + 1, np.int32)
    edges = np.empty(2 * len(bodies), EDGE)
    used = 0
    for row in range(len(bodies)):
        body = bodies[row]
        log_size, growth = body.place[LOG_HEIGHT] - _LOG_RATIO, _GATE * _LOG_RATIO_SPREAD
        reach_x, reach_y = _GATE * _ACROSS_SPREAD * body.width, math.exp(log_size + growth)
        top = body.place[Y] - body.size / 2.0
        window = grid.Window(body.place[X], top, reach_x, reach_y, log_size - growth, log_size + growth)
        count = grid.search(index, window, limit, row, found)
        if used + count > len(edges):
            edges = with_room(edges, used, count)
        for slot in range(count):
            edges[used].gain, edges[used].column = _gain(body, heads[found[slot]]), found[slot]
            used += edges[used].gain > 0.0
        starts[row + 1] = used
    choices = assign(Graph(starts, edges), len(heads))
    owners = np.full(len(head_boxes), NONE, np.int64)
    for row in range(len(bodies)):
        if choices[row] != NONE:
            owners[heads[choices[row]].row] = bodies[row].row
    return owners
