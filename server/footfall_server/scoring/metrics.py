"""The counts behind HOTA, MOTA and IDF1. IDs here number the people from 0, with one for each row."""

import numpy as np

from footfall_server.scoring.matching import best_pairs
from footfall_server.scoring.pairs import EPSILON, Pairs

HOTA_THRESHOLDS = np.arange(0.05, 0.99, 0.05)
_KEEPING_BONUS = 1000


def hota_counts(pairs: Pairs, truth_ids: np.ndarray, track_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each threshold: the matches, and the sum of their association accuracies."""
    people, tracks, couple_of_pair = _couples(pairs, truth_ids, track_ids)
    lengths = np.bincount(truth_ids)[people] + np.bincount(track_ids)[tracks]
    similarities = pairs.similarities
    around = sum(np.bincount(rows, similarities)[rows] for rows in (pairs.track_rows, pairs.truth_rows))
    together = np.bincount(couple_of_pair, similarities / (around - similarities))
    alignments = together / (lengths - together)
    chosen = pairs.best(alignments[couple_of_pair] * similarities)

    couples, similarities = couple_of_pair[chosen], similarities[chosen]
    matches, association_sums = np.zeros((2, len(HOTA_THRESHOLDS)))
    for index, threshold in enumerate(HOTA_THRESHOLDS):
        counts = np.bincount(couples[similarities >= threshold - EPSILON], minlength=len(lengths))
        matches[index], association_sums[index] = counts.sum(), (counts**2 / (lengths - counts)).sum()
    return matches, association_sums


def clear_counts(pairs: Pairs, truth_ids: np.ndarray, track_ids: np.ndarray) -> tuple[int, int]:
    """Matches and ID switches. A couple that matched in the previous frame is kept if it can be."""
    people, tracks = truth_ids[pairs.truth_rows], track_ids[pairs.track_rows]
    last_track, last_step = np.full((2, truth_ids.max(initial=-1) + 1), -1)
    matches = switches = 0
    for step, (own, rows, columns, shape) in enumerate(pairs.by_frame()):
        person, track = people[own], tracks[own]
        before = last_track[person]
        kept = (before == track) & (last_step[person] == step - 1)
        chosen = best_pairs(rows, columns, _KEEPING_BONUS * kept + pairs.similarities[own], shape)
        matches += int(chosen.sum())
        switches += int(np.count_nonzero(chosen & (before >= 0) & (before != track)))
        last_track[person[chosen]], last_step[person[chosen]] = track[chosen], step
    return matches, switches


def identity_count(pairs: Pairs, truth_ids: np.ndarray, track_ids: np.ndarray) -> int:
    """The matches left when each person may have one track for the whole sequence."""
    people, tracks, couple_of_pair = _couples(pairs, truth_ids, track_ids)
    counts = np.bincount(couple_of_pair).astype(float)
    shape = people.max(initial=0) + 1, tracks.max(initial=0) + 1
    return int(counts[best_pairs(people, tracks, counts, shape)].sum())


def _couples(pairs: Pairs, truth_ids: np.ndarray, track_ids: np.ndarray) -> tuple[np.ndarray, ...]:
    """The person and the track of each couple that ever forms a pair, and each pair's couple."""
    track_count = track_ids.max(initial=0) + 1
    keys = truth_ids[pairs.truth_rows] * track_count + track_ids[pairs.track_rows]
    couples, couple_of_pair = np.unique(keys, return_inverse=True)
    return *np.divmod(couples, track_count), couple_of_pair
