"""The index and the sparse solver together must give what a dense optimal assignment gives."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from footfall_server.tracking import FloorTracker, association, detections, grid
from footfall_server.tracking.assignment import EDGE, Graph, assign
from footfall_server.tracking.settings import BOX_PRESETS
from footfall_server.tracking.store import SCENE

seeds = st.integers(0, 2**32)


@numba.njit
def solve(starts, edges, columns):
    return assign(Graph(starts, edges), columns)


@numba.njit
def match_with_all_gains(expectations, boxes, scores, scenes, packed):
    """The track of each detection, and the gain of every pair with no index involved."""
    settings, no_looks = packed[0], np.empty((0, 0), np.float32)
    bodies, _ = detections.read(boxes, scores, 1.0, 0.0)
    gains = np.zeros((len(expectations), len(bodies)))
    for row in range(len(expectations)):
        for column in range(len(bodies)):
            pair = expectations[row], bodies[column]
            if settings.paper:
                gains[row, column] = association._paper_gain(*pair, settings)
            else:
                gains[row, column] = association._likelihood_gain(*pair, settings)
    seen = association.Sightings(bodies, grid.build(bodies), no_looks)
    association.match(expectations, no_looks, seen, np.int64(association.ALL), scenes[0], settings)
    return bodies, gains


def best_total(gains):
    gains = gains.clip(0)
    return gains[linear_sum_assignment(gains, maximize=True)].sum()


@given(seeds, st.integers(0, 60), st.integers(1, 60), st.floats(0.01, 1), st.booleans())
def test_the_solver_equals_dense_assignment(seed, rows, columns, density, with_ties):
    random = np.random.default_rng(seed)
    gains = random.integers(1, 4, (rows, columns)) if with_ties else random.uniform(0.01, 9, (rows, columns))
    gains = gains * (random.random((rows, columns)) < density)
    edges = np.empty(np.count_nonzero(gains), EDGE)
    edges["gain"], edges["column"] = gains[gains > 0], gains.nonzero()[1]
    starts = np.append(0, np.count_nonzero(gains, axis=1).cumsum()).astype(np.int32)

    choices = solve(starts, edges, columns)

    matched = np.flatnonzero(choices >= 0)
    assert len(set(choices[matched])) == len(matched)
    assert gains[matched, choices[matched]].sum() == pytest.approx(best_total(gains))


@given(
    seeds,
    st.sampled_from(["default", "paper"]),
    st.integers(1, 200),
    st.sampled_from([1.2, 100.0]),
    st.sampled_from([30.0, 500.0, 1e4]),
    st.sampled_from([0.0, -3e8]),
)
def test_a_round_of_boxes_equals_dense_assignment(seed, preset, people, size_range, field, origin):
    random = np.random.default_rng(seed)
    sides = 20 * size_range ** random.random((people, 1)) * random.uniform([0.3, 1], [0.6, 1], (people, 2))
    centres = origin + random.uniform(0, field, (people, 2))
    boxes = np.hstack([centres - sides / 2, centres + sides / 2])
    spreads = 0.02 * 30 ** random.random((people, 1)) * np.hstack([sides[:, [1, 1]], np.ones((people, 2))])
    expectations = np.zeros(people, association.EXPECTATION)
    expectations["place"] = np.hstack([centres, np.log(sides)]) + spreads * random.standard_t(3, (people, 4))
    expectations["variance"] = spreads**2
    expectations["size"] = np.exp(expectations["place"][:, 3])
    expectations["confidence"], expectations["gain"] = 0.9, random.uniform(-1, 18, people)

    scores, settings = random.uniform(0.3, 1, people), BOX_PRESETS[preset].packed()
    bodies, gains = match_with_all_gains(expectations, boxes, scores, np.zeros(1, SCENE), settings)

    matched = np.flatnonzero(bodies["track"] >= 0)
    assert gains[bodies["track"][matched], matched].sum() == pytest.approx(best_total(gains))


@given(seeds, st.integers(1, 300), st.sampled_from([3.0, 20.0, 100.0]))
def test_a_whole_floor_update_equals_dense_assignment(seed, people, field_m):
    random = np.random.default_rng(seed)
    before, after = random.uniform(0, field_m, (2, people, 2))
    scores = np.linspace(0.6, 0.9, people)  # Unique, so that a track's score names its detection.
    tracker = FloorTracker("paper")
    tracker.update(before, scores, 0.0)
    tracks = tracker.update(after, scores, 0.5)

    gains = 1.9 - np.linalg.norm(before[:, None] - after, axis=2)
    continued = tracks.observed & (tracks.ids <= people)
    total = gains[tracks.ids[continued] - 1, scores.searchsorted(tracks.scores[continued])].sum()
    assert total == pytest.approx(best_total(gains))
