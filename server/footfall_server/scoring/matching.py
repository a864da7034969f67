"""The heaviest one-to-one choice among weighted pairs."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching, min_weight_full_bipartite_matching

_LARGEST_DENSE = 300 * 300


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

    # A pair that outweighs all its rivals together is in every best choice. In a crowd, most do.
    rivals = np.bincount(rows, weights)[rows] + np.bincount(columns, weights)[columns] - 2 * weights
    chosen = weights > rivals
    contested = ~np.isin(rows, rows[chosen]) & ~np.isin(columns, columns[chosen])
    if contested.any():
        chosen[contested] = _best_sparse(rows[contested], columns[contested], weights[contested])
    return chosen


def most_pairs(rows: np.ndarray, columns: np.ndarray) -> int:
    """How many pairs the largest one-to-one choice has."""
    if not len(rows):
        return 0
    return int((maximum_bipartite_matching(csr_array((np.ones(len(rows)), (rows, columns)))) >= 0).sum())


def _best_sparse(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> np.ndarray:
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    # The solver matches every row, so each gets a spare column. It takes a weight of 0 for no pair.
    spare = np.arange(rows.max() + 1)
    places = np.concatenate([rows, spare]), np.concatenate([columns, spare + columns.max() + 1])
    graph = csr_array((np.concatenate([weights, np.zeros(len(spare))]) + 1, places))
    return min_weight_full_bipartite_matching(graph, maximize=True)[1][rows] == columns
