"""The heaviest one-to-one choice among weighted pairs."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import (
    connected_components,
    maximum_bipartite_matching,
    min_weight_full_bipartite_matching,
)

_LARGEST_DENSE = 300 * 300
_PEELING_ROUNDS = 4
_PAIRS_AT_ONCE = 2000


def best_pairs(
    rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    """A mask of the chosen pairs. Weights are positive, and no pair is given twice."""
    if shape[0] * shape[1] <= _LARGEST_DENSE:
        # The very matrix that trackeval solves, so that even ties fall the same way.
        costs = np.zeros(shape)
        costs[rows, columns] = -weights
        chosen_rows, chosen_columns = linear_sum_assignment(costs)
        partners = np.full(shape[0], -1)
        partners[chosen_rows] = chosen_columns
        return partners[rows] == columns

    # A pair that outweighs the two it could give way to is in every best choice. In a crowd most do, and
    # taking them away decides others. The solver, whose time grows with the square, gets what is left.
    chosen, undecided = np.zeros(len(weights), bool), np.arange(len(weights))
    for _ in range(_PEELING_ROUNDS):
        if not (sure := weights > _best_rivals(rows, weights) + _best_rivals(columns, weights)).any():
            break
        chosen[undecided[sure]] = True
        left = ~(np.isin(rows, rows[sure], kind="table") | np.isin(columns, columns[sure], kind="table"))
        rows, columns, weights, undecided = rows[left], columns[left], weights[left], undecided[left]
    for batch in _unrelated_batches(rows, columns) if len(undecided) else []:
        chosen[undecided[batch]] = _best_sparse(rows[batch], columns[batch], weights[batch])
    return chosen


def most_pairs(rows: np.ndarray, columns: np.ndarray) -> int:
    """How many pairs the largest one-to-one choice has."""
    if not len(rows):
        return 0
    return int((maximum_bipartite_matching(csr_array((np.ones(len(rows)), (rows, columns)))) >= 0).sum())


def _best_rivals(owners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each pair, the greatest weight among the other pairs of its owner."""
    best, second = np.zeros((2, owners.max(initial=0) + 1))
    np.maximum.at(best, owners, weights)
    leads = weights == best[owners]
    leads &= np.bincount(owners, leads)[owners] == 1
    np.maximum.at(second, owners[~leads], weights[~leads])
    return np.where(leads, second[owners], best[owners])


def _unrelated_batches(rows: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
    """The pairs' indices, in small batches that share no row and no column."""
    columns = columns + rows.max() + 1
    graph = csr_array((np.ones(len(rows)), (rows, columns)), shape=(columns.max() + 1,) * 2)
    groups = connected_components(graph, directed=False)[1][rows]
    order = np.argsort(groups)
    starts = np.unique(groups[order].searchsorted(groups[order][::_PAIRS_AT_ONCE]))
    return np.split(order, starts[1:])


def _best_sparse(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> np.ndarray:
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    # The solver matches every row, so each gets a spare column. It takes a weight of 0 for no pair.
    spare = np.arange(rows.max() + 1)
    places = np.concatenate([rows, spare]), np.concatenate([columns, spare + columns.max() + 1])
    graph = csr_array((np.concatenate([weights, np.zeros(len(spare))]) + 1, places))
    return min_weight_full_bipartite_matching(graph, maximize=True)[1][rows] == columns
