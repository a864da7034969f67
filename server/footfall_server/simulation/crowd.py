"""Walkers who come in by a door, visit places on the floor, step around one another and leave."""

import math

import numpy as np
from scipy.spatial import KDTree

from footfall.site import Floor
from footfall_server.simulation.looks import LOOKS, random_looks

LONGEST_STEP_S = 0.1
REACTION_S = 0.5
LOOK_AHEAD_S = 1.5
NOTICE_M = 2.5
PERSONAL_SPACE_M = 0.9
BODY_WIDTH_M = 0.55
ARRIVAL_M = 0.6
STRIDE_M = 1.4
STROLL_M = 5.0

WALKER = np.dtype(
    [
        ("id", int),
        ("position_m", float, 2),
        ("velocity_mps", float, 2),
        ("facing_rad", float),
        ("gait_rad", float),
        ("pace_mps", float),
        ("goal_m", float, 2),
        ("home_m", float, 2),
        ("visits_left", int),
        ("pause_s", float),
        ("looks", LOOKS),
    ]
)


class Crowd:
    """Whoever leaves is replaced by someone new, with a new ID. Those who are given a place stay near it."""

    def __init__(
        self, floor: Floor, doors_m: np.ndarray, people: int | np.ndarray, rng: np.random.Generator
    ) -> None:
        self._floor, self._doors_m, self._rng = floor, doors_m, rng
        self._last_id = 0
        self._staying = isinstance(people, np.ndarray)
        if isinstance(people, np.ndarray):
            self.walkers = self._newcomers(len(people))
            for name in "position_m", "home_m", "goal_m":
                self.walkers[name] = people
            self.walkers["facing_rad"] = rng.uniform(0, 2 * np.pi, len(people))
            self.advance(0.6)  # Long enough to get into stride.
        else:
            self.walkers = self._newcomers(people)
            self.walkers["position_m"] = self._places(people)
            self.walkers["visits_left"] = rng.integers(0, 3, people)
            self.advance(12.0)  # Long enough for the first arrivals and departures to be under way.

    def advance(self, seconds: float) -> None:
        steps = math.ceil(seconds / LONGEST_STEP_S - 1e-9)
        for _ in range(steps):
            self._choose_goals()
            self._walk(seconds / steps)

    def _places(self, count: int) -> np.ndarray:
        return self._floor.origin_m + self._rng.uniform(0.04, 0.96, (count, 2)) * self._floor.size_m

    def _newcomers(self, count: int) -> np.ndarray:
        rng, walkers = self._rng, np.zeros(count, WALKER)
        walkers["id"] = self._last_id + 1 + np.arange(count)
        self._last_id += count
        walkers["position_m"] = rng.choice(self._doors_m, count) + rng.normal(0, 0.1, (count, 2))
        walkers["gait_rad"] = rng.uniform(0, 2 * np.pi, count)
        walkers["pace_mps"] = rng.uniform(0.9, 1.6, count)
        walkers["goal_m"] = self._places(count)
        walkers["visits_left"] = rng.integers(1, 4, count)
        walkers["looks"] = random_looks(count, rng)
        return walkers

    def _choose_goals(self) -> None:
        rng, walkers = self._rng, self.walkers
        distance_m = np.linalg.norm(walkers["goal_m"] - walkers["position_m"], axis=1)
        arrived = np.flatnonzero(distance_m < ARRIVAL_M)
        walkers["pause_s"][arrived] = rng.uniform(-8, 6, len(arrived))
        if self._staying:
            strolls_m = rng.uniform(-STROLL_M, STROLL_M, (len(arrived), 2))
            walkers["goal_m"][arrived] = walkers["home_m"][arrived] + strolls_m
            return
        walkers["visits_left"][arrived] -= 1
        leaving = walkers["visits_left"][arrived, None] < 1
        doors_m = rng.choice(self._doors_m, len(arrived))
        walkers["goal_m"][arrived] = np.where(leaving, doors_m, self._places(len(arrived)))
        gone = walkers["visits_left"] < 0
        walkers[gone] = self._newcomers(int(gone.sum()))

    def _walk(self, seconds: float) -> None:
        walkers = self.walkers
        position_m, velocity_mps = walkers["position_m"], walkers["velocity_mps"]
        pairs = KDTree(position_m).query_pairs(NOTICE_M, output_type="ndarray")
        walkers["pause_s"] -= seconds
        pace_mps = np.where(walkers["pause_s"] > 0, 0, walkers["pace_mps"])
        wanted_mps = _unit(walkers["goal_m"] - position_m) * pace_mps[:, None]
        velocity_mps += seconds * ((wanted_mps - velocity_mps) / REACTION_S + _swerve(walkers, pairs))
        position_m += seconds * velocity_mps
        position_m += _push_apart(position_m, pairs, BODY_WIDTH_M) / 2

        walked_m = seconds * np.linalg.norm(velocity_mps, axis=1)
        walkers["gait_rad"] += 2 * np.pi * walked_m / STRIDE_M
        turn_rad = np.angle((velocity_mps @ [1, 1j]) * np.exp(-1j * walkers["facing_rad"]))
        walkers["facing_rad"] += turn_rad * np.minimum(4 * walked_m, 1)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _swerve(walkers: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Acceleration away from where each neighbour will be when they pass closest."""
    offset_m, closing_mps = (_difference(walkers[name], pairs) for name in ("position_m", "velocity_mps"))
    closest_s = -(offset_m * closing_mps).sum(axis=1) / (np.square(closing_mps).sum(axis=1) + 1e-9)
    miss_m = offset_m + closing_mps * np.clip(closest_s, 0, LOOK_AHEAD_S)[:, None]
    return _opposed(2.5 * _shortfall(miss_m, PERSONAL_SPACE_M), pairs, len(walkers))


def _push_apart(position_m: np.ndarray, pairs: np.ndarray, gap_m: float) -> np.ndarray:
    return _opposed(_shortfall(_difference(position_m, pairs), gap_m), pairs, len(position_m))


def _difference(values: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return values[pairs[:, 0]] - values[pairs[:, 1]]


def _shortfall(offsets_m: np.ndarray, length_m: float) -> np.ndarray:
    return _unit(offsets_m) * np.maximum(length_m - np.linalg.norm(offsets_m, axis=1, keepdims=True), 0)


def _opposed(pushes: np.ndarray, pairs: np.ndarray, people: int) -> np.ndarray:
    """Each walker's total, when a pair's push acts on its first walker and backwards on its second."""
    total = np.zeros((people, 2))
    np.add.at(total, pairs[:, 0], pushes)
    np.subtract.at(total, pairs[:, 1], pushes)
    return total
