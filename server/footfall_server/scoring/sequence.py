"""Scoring one sequence."""

from enum import StrEnum

import numpy as np

from footfall.errors import InputError
from footfall.files import Table
from footfall_server.scoring.matching import most_pairs
from footfall_server.scoring.metrics import HOTA_THRESHOLDS, clear_counts, hota_counts, identity_count
from footfall_server.scoring.pairs import ZERO_SIMILARITY_M, Pairs
from footfall_server.scoring.scores import Scores

MATCH_SIMILARITY = 0.5
MODA_RADIUS_M = 0.5
PEDESTRIAN = 1
NON_MOTORISED_VEHICLE = 6
# Person on a vehicle, static person, distractor, reflection.
_DISTRACTORS = (2, 7, 8, 12)
# Grid cells exactly 0.5 m apart do not match in MVDet's scorer, and rounding must not decide that.
_ROUNDING_M = 1e-9


class Rules(StrEnum):
    """Whose distractor classes apply, when the truth has classes."""

    MOT17 = "mot17"
    MOT20 = "mot20"


def score(truth: Table, tracks: Table, *, rules: Rules | str = Rules.MOT17) -> Scores:
    """Score every row of both tables: as boxes if both have them, else on the floor.

    A frame that only one table has counts, as misses or as false positives. `Table.only` leaves frames out.
    """
    truth, tracks = truth.sorted(), tracks.sorted()
    floor = on_floor(truth, tracks)
    pairs = (Pairs.of_positions if floor else Pairs.of_boxes)(
        truth.frames, _places(truth, floor, "truth"), tracks.frames, _places(tracks, floor, "tracks")
    )
    kept_truth, kept_tracks = _rows_that_count(truth, pairs, Rules(rules))
    pairs = pairs.among(kept_truth, kept_tracks)
    close = pairs.at_least(MATCH_SIMILARITY)
    truth_ids, track_ids = _numbered(truth, kept_truth, "truth"), _numbered(tracks, kept_tracks, "tracks")
    if truth_ids is None or track_ids is None:
        matches, switches, id_matches = most_pairs(close.truth_rows, close.track_rows), 0, 0
        hota_matches = association_sums = np.zeros(len(HOTA_THRESHOLDS))
    else:
        matches, switches = clear_counts(close, truth_ids, track_ids)
        id_matches = identity_count(close, truth_ids, track_ids)
        hota_matches, association_sums = hota_counts(pairs, truth_ids, track_ids)
    return Scores(
        truth_rows=len(pairs.truth_frames),
        track_rows=len(pairs.track_frames),
        detected=_detected_on_floor(close) if floor else matches,
        matches=matches,
        switches=switches,
        id_matches=id_matches,
        hota_matches=hota_matches,
        association_sums=association_sums,
        has_ids=truth_ids is not None and track_ids is not None,
    )


def on_floor(truth: Table, tracks: Table) -> bool:
    """Whether the two are compared by floor position, for want of boxes in both."""
    filled = [table for table in (truth, tracks) if len(table)]
    if all(table.boxes is not None for table in filled):
        return False
    if all(table.positions_m is not None for table in filled):
        return True
    kinds = ["floor positions" if table.boxes is None else "boxes" for table in (truth, tracks)]
    raise InputError(f"the truth has {kinds[0]} and the tracks have {kinds[1]}, which cannot be compared")


def _places(table: Table, floor: bool, what: str) -> np.ndarray:
    places = table.positions_m if floor else table.boxes
    if places is None:
        return np.empty((0, 2 if floor else 4))
    if not (finite := np.isfinite(places).all(axis=1)).all():
        kind = "position" if floor else "box"
        raise InputError(f"a {kind} in frame {table.frames[finite.argmin()]} of the {what} is not a number")
    return np.asarray(places, float)


def _rows_that_count(truth: Table, pairs: Pairs, rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the truth's pedestrians that are not marked 0, and of the tracks that are on no distractor."""
    kept_truth = np.ones(len(truth), bool) if truth.scores is None else truth.scores != 0
    kept_tracks = np.ones(len(pairs.track_frames), bool)
    if truth.classes is not None:
        kept_truth &= truth.classes == PEDESTRIAN
        classes = (*_DISTRACTORS, NON_MOTORISED_VEHICLE) if rules is Rules.MOT20 else _DISTRACTORS
        close = pairs.at_least(MATCH_SIMILARITY)
        distracted = np.isin(truth.classes, classes)[close.truth_rows]
        if distracted.any():
            kept_tracks[close.track_rows[distracted & close.best(close.similarities)]] = False
    return kept_truth, kept_tracks


def _numbered(table: Table, kept: np.ndarray, what: str) -> np.ndarray | None:
    """The kept rows' IDs, renumbered from 0."""
    if table.ids is None:
        return None if len(table) else np.empty(0, np.int64)
    frames = table.frames[kept]
    ids, numbers = np.unique(table.ids[kept], return_inverse=True)
    keys = np.sort(frames.searchsorted(frames) * len(ids) + numbers)
    if len(repeats := keys[1:][keys[1:] == keys[:-1]]):
        row, number = divmod(repeats[0], len(ids))
        raise InputError(f"ID {ids[number]} stands twice in frame {frames[row]} of the {what}")
    return numbers


def _detected_on_floor(pairs: Pairs) -> int:
    near = pairs.at_least(1 - (MODA_RADIUS_M - _ROUNDING_M) / ZERO_SIMILARITY_M)
    return most_pairs(near.truth_rows, near.track_rows)
