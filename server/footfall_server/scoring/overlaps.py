"""Finding the boxes that overlap, in all frames at once, without trying every pair."""

from collections.abc import Iterator

import numpy as np

_MOST_STRIPS = 256
_CANDIDATES_AT_ONCE = 100_000


def overlapping(
    frames_a: np.ndarray, boxes_a: np.ndarray, frames_b: np.ndarray, boxes_b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `a` and of `b` whose boxes overlap in one frame, in the order of `a`'s.

    Each frame is cut into horizontal strips, and each strip is swept from left to right.
    """
    empty = np.empty(0, np.int64)
    if not len(frames_a) or not len(frames_b):
        return empty, empty
    left, top, right, bottom = np.concatenate([boxes_a, boxes_b]).T.copy()
    frames = np.unique(np.concatenate([frames_a, frames_b]), return_inverse=True)[1]
    strip_height = max(3 * np.median(bottom - top), (bottom.max() - top.min()) / _MOST_STRIPS, 1e-9)
    first_strip, last_strip = (((edge - top.min()) / strip_height).astype(np.int64) for edge in (top, bottom))
    rows, strips = _ranges(first_strip, np.maximum(first_strip, last_strip) + 1)

    # Ranks stand for x, so that frame, strip and x make one exact integer to sort by.
    edges, ranks = np.unique(np.concatenate([left, right]), return_inverse=True)
    lanes = (frames[rows] * (_MOST_STRIPS + 1) + strips) * len(edges)
    starts, ends = lanes + ranks[rows], lanes + ranks[rows + len(left)]
    order = np.argsort(starts)
    in_a = rows[order] < len(frames_a)
    entries_a, entries_b = order[in_a], order[~in_a]

    found = [(empty, empty)]
    # Of two boxes that overlap in x, one starts inside the other.
    for outer, inner, skip_ties in (entries_a, entries_b, 0), (entries_b, entries_a, 1):
        inner_starts, inner_rows = starts[inner], rows[inner]
        first = inner_starts.searchsorted(starts[outer] + skip_ties)
        for owners, members in _batches(first, np.maximum(first, inner_starts.searchsorted(ends[outer]))):
            one, other = rows[outer[owners]], inner_rows[members]
            keep = (top[one] < bottom[other]) & (top[other] < bottom[one])
            # A pair that shares several strips counts in the first of them.
            keep &= np.maximum(first_strip[one], first_strip[other]) == strips[outer[owners]]
            found.append((np.minimum(one, other)[keep], np.maximum(one, other)[keep]))
    a, b = (np.concatenate(side) for side in zip(*found, strict=True))
    return np.divmod(np.sort(a * len(frames_b) + b - len(frames_a)), len(frames_b))


def _ranges(first: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of each range, after the index of its range."""
    counts = end - first
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (end - counts.cumsum())[owners]


def _batches(first: np.ndarray, end: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """`_ranges`, in pieces of bounded size."""
    cuts = np.flatnonzero(np.diff((end - first).cumsum() // _CANDIDATES_AT_ONCE)) + 1
    for start, stop in zip([0, *cuts], [*cuts, len(first)], strict=True):
        owners, members = _ranges(first[start:stop], end[start:stop])
        yield owners + start, members
