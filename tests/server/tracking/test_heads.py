import numpy as np
import pytest

from footfall_server.tracking import BoxTracker
from footfall_server.tracking.pairing import pair_heads

BODY = np.array([100.0, 100, 140, 200])
HEAD = np.array([112.0, 100, 128, 117])
RIGHT = np.array([1, 0, 1, 0])


def test_heads_go_to_the_bodies_that_they_fit():
    bodies = [BODY, BODY + 18 * RIGHT, [np.nan] * 4, BODY + 30]
    at_the_knees, far_off = HEAD + np.array([0, 70, 0, 70]), HEAD + 500
    heads = [HEAD + 30, at_the_knees, HEAD + 16 * RIGHT, [np.nan] * 4, HEAD + 3 * RIGHT, far_off]
    assert pair_heads(np.array(bodies), np.array(heads)).tolist() == [3, -1, 1, -1, 0, -1]


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_lone_head_carries_the_body_through_a_turn(preset):
    tracker = BoxTracker(preset)
    for frame in range(200):
        shift = 60 * np.sin(frame / 50) * RIGHT
        bodies = [BODY + shift] if frame < 20 else []
        tracks = tracker.update(bodies, [0.9] * len(bodies), frame / 25, heads=[HEAD + shift])
        assert (tracks.ids.tolist(), tracks.observed.tolist()) == ([1], [True])
        assert tracks.boxes[0] == pytest.approx(BODY + shift, abs=4)


def test_a_lone_head_starts_no_track():
    tracker = BoxTracker()
    for frame in range(10):
        tracker.update([], [], frame / 25, heads=[HEAD], head_scores=[1.0])
    assert len(tracker) == 0


@pytest.mark.parametrize(("body", "score"), [(BODY, 0.01), ([np.nan] * 4, 0.9)])
def test_the_head_of_a_dropped_body_still_counts(body, score):
    tracker = BoxTracker()
    tracker.update([BODY], [0.9], 0.0, heads=[HEAD])
    tracks = tracker.update([body], [score], 0.1, heads=[HEAD], head_scores=[0.8], head_owners=[0])
    assert (tracks.observed.tolist(), tracks.scores.tolist()) == ([True], [0.8])
