"""Optimal assignment on a sparse graph, by shortest augmenting paths."""

from typing import NamedTuple

import numpy as np

from footfall_server.tracking.compiler import kernel
from footfall_server.tracking.store import NONE

EDGE = np.dtype([("gain", float), ("column", np.int64)])
_COLUMN = np.dtype(
    [
        ("price", float),
        ("distance", float),
        ("owner", np.int32),
        ("reached_from", np.int32),
        ("reached_in", np.int32),
        ("settled_in", np.int32),
    ]
)


class Graph(NamedTuple):
    """Row r may take the columns of `edges[starts[r]:starts[r + 1]]`."""

    starts: np.ndarray
    edges: np.ndarray


@kernel
def with_room(edges: np.ndarray, used: int, extra: int) -> np.ndarray:
    """The same edges in an array that has room for `extra` more."""
    grown = np.empty(2 * used + extra, EDGE)
    for index in range(used):
        grown[index] = edges[index]
    return grown


@kernel
def assign(graph: Graph, column_count: int) -> np.ndarray:
    """Give each row a column or NONE, so that the sum of gains is the highest possible.

    Rows join one at a time. Each looks for the cheapest chain of rows that can make way for it, which ends
    at a free column or with a row that goes without. The search follows edges and stops at the first such
    end, so it never leaves the row's connected group, and seldom its neighbours.
    """
    starts, edges = graph
    choices = np.full(len(starts) - 1, NONE, np.int32)
    profits = np.zeros(len(starts) - 1)
    columns = np.empty(column_count, _COLUMN)
    for index in range(column_count):
        column = columns[index]
        column.price, column.owner, column.reached_in, column.settled_in = 0.0, NONE, NONE, NONE
    # Settled columns gather at the front of this list, and those that are only reached follow them.
    reached = np.zeros(column_count, np.int32)

    for newcomer in range(len(choices)):
        settled_count = reached_count = 0
        row, row_distance = newcomer, 0.0
        end_distance, end_row, end_column = 0.0, newcomer, NONE
        while True:
            for edge in range(starts[row], starts[row + 1]):
                index = edges[edge].column
                column = columns[index]
                distance = row_distance + column.price - edges[edge].gain
                if distance >= end_distance or column.settled_in == newcomer:
                    continue
                if column.owner == NONE:
                    end_distance, end_row, end_column = distance, row, index
                elif column.reached_in != newcomer:
                    column.distance, column.reached_from, column.reached_in = distance, row, newcomer
                    reached[reached_count] = index
                    reached_count += 1
                elif distance < column.distance:
                    column.distance, column.reached_from = distance, row
            nearest, nearest_distance = NONE, end_distance
            for slot in range(settled_count, reached_count):
                if columns[reached[slot]].distance < nearest_distance:
                    nearest, nearest_distance = slot, columns[reached[slot]].distance
            if nearest == NONE:
                break
            column = columns[reached[nearest]]
            reached[nearest], reached[settled_count] = reached[settled_count], reached[nearest]
            settled_count += 1
            column.settled_in = newcomer
            row = column.owner
            row_distance = nearest_distance + profits[row]
            if row_distance < end_distance:
                end_distance, end_row, end_column = row_distance, row, NONE

        profits[newcomer] = -end_distance
        for slot in range(settled_count):
            column = columns[reached[slot]]
            column.price += end_distance - column.distance
            profits[column.owner] -= end_distance - column.distance
        row, index = end_row, end_column
        while True:
            given_up = choices[row]
            choices[row] = index
            if index != NONE:
                columns[index].owner = row
            if row == newcomer:
                break
            row, index = columns[given_up].reached_from, given_up
    return choices
