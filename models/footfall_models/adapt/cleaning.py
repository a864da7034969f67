"""A teacher's detections made into labels, by tracking them forwards and backwards."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from footfall_server.tracking import BoxTracker, FloorTracker

CONFIDENT = 0.5
LEAST_HITS = 3
"""A track with fewer confident detections is a flicker."""
SURE_ALONE = 0.8
"""A flicker above this may be a real glimpse, so it is ignored and not taught as background."""
WORTH_DOUBT = 0.15
LONGEST_FILLED_S = 1.5
SAME_PLACE_M, SAME_PLACE_HEIGHTS = 0.35, 0.08

Link = tuple[int, int]
"""A frame's index, and a row of its detections."""


class Seen(NamedTuple):
    time_s: float
    places: np.ndarray
    """Boxes (n, 4) or floor positions (n, 2)."""
    scores: np.ndarray


class Cleaned(NamedTuple):
    people: np.ndarray
    doubtful: np.ndarray
    """Where training should neither demand nor forbid a person."""
    filled: int
    dropped: int


def _tracks(frames: Sequence[Seen], direction: int) -> list[list[Link]]:
    tracker = BoxTracker() if frames[0].places.shape[1] == 4 else FloorTracker()
    tracks = defaultdict(list)
    for index in range(len(frames))[::direction]:
        seen = frames[index]
        update = tracker.update(seen.places, seen.scores, direction * seen.time_s)
        for track_id, row in zip(update.ids.tolist(), update.detection_rows.tolist(), strict=True):
            if row >= 0:
                tracks[track_id].append((index, row))
    return [links[::direction] for links in tracks.values()]


def _trusted(links: list[Link], frames: Sequence[Seen]) -> list[Link]:
    """From the first confident detection to the last, weak ones included."""
    sure = [at for at, (index, row) in enumerate(links) if frames[index].scores[row] >= CONFIDENT]
    return links[sure[0] : sure[-1] + 1] if len(sure) >= LEAST_HITS else []


def _is_taken(place: np.ndarray, others: list[np.ndarray]) -> bool:
    near = SAME_PLACE_M if len(place) == 2 else SAME_PLACE_HEIGHTS * (place[3] - place[1])
    return bool(others) and bool((np.abs(np.array(others) - place).max(axis=1) < near).any())


def clean(frames: Sequence[Seen]) -> list[Cleaned]:
    """A gap is filled only if both directions join the same two detections across it."""
    forwards, backwards = (_tracks(frames, direction) for direction in (1, -1))
    trusted = [[_trusted(links, frames) for links in tracks] for tracks in (forwards, backwards)]
    steps = [{step for links in tracks for step in pairwise(links)} for tracks in trusted]
    kept = {link for tracks in trusted for links in tracks for link in links}
    tracked = {link for links in forwards + backwards for link in links if len(links) >= LEAST_HITS}

    people: list[list[np.ndarray]] = [[] for _ in frames]
    doubtful: list[list[np.ndarray]] = [[] for _ in frames]
    filled, dropped = [0] * len(frames), [0] * len(frames)
    for index, seen in enumerate(frames):
        for row, (place, score) in enumerate(zip(seen.places, seen.scores, strict=True)):
            if (index, row) in kept:
                people[index].append(place)
            elif score >= (WORTH_DOUBT if (index, row) in tracked else SURE_ALONE):
                doubtful[index].append(place)
            elif score >= CONFIDENT:
                dropped[index] += 1
    for step in sorted(steps[0] | steps[1]):
        (first, first_row), (last, last_row) = step
        start, end = frames[first], frames[last]
        span_s = end.time_s - start.time_s
        for index in range(first + 1, last):
            share = (frames[index].time_s - start.time_s) / span_s
            place = (1 - share) * start.places[first_row] + share * end.places[last_row]
            if _is_taken(place, people[index]):
                continue
            agreed = step in steps[0] and step in steps[1] and span_s <= LONGEST_FILLED_S
            (people if agreed else doubtful)[index].append(place)
            filled[index] += agreed
    shape = -1, frames[0].places.shape[1]
    return [
        Cleaned(np.reshape(sure, shape), np.reshape(unsure, shape), *counts)
        for sure, unsure, *counts in zip(people, doubtful, filled, dropped, strict=True)
    ]
