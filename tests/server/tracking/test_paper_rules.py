"""Each rule of GRACE's BTR and of DynamicTrack's association."""

import numpy as np
import pytest

from footfall_server.tracking import BoxTracker, FloorTracker

BODY = np.array([100.0, 100, 140, 200])
HEAD = np.array([112.0, 100, 128, 117])
RIGHT = np.array([1, 0, 1, 0])


def btr(*scores):
    """One standing person's score in each frame, or None. Each frame's IDs, negative where predicted."""
    tracker, frames = FloorTracker("paper"), []
    for frame, score in enumerate(scores):
        given = np.float32([] if score is None else [score])
        tracks = tracker.update(np.ones((len(given), 2)), given, frame / 2)
        frames.append(np.where(tracks.observed, tracks.ids, -tracks.ids).tolist())
    return frames


def test_btr_starts_tracks_at_0_5():
    assert btr(0.49, 0.49, 0.5) == [[], [], [1]]


def test_btr_continues_tracks_down_to_0_3():
    assert btr(0.9, 0.3, 0.9, 0.29) == [[1], [1], [1], [-1]]


def test_btr_predicts_two_frames_and_then_ends():
    assert btr(0.9, None, None, 0.9, None, None, None, 0.9) == [[1], [-1], [-1], [1], [-1], [-1], [], [2]]


@pytest.mark.parametrize(("last_score", "expected"), [(0.4, [[-1], [1]]), (0.39, [[], [2]])])
def test_btr_predicts_only_after_a_score_of_0_4(last_score, expected):
    assert btr(0.9, last_score, None, 0.9)[2:] == expected


def test_btr_predicts_with_the_motion_model():
    tracker = FloorTracker("paper")
    for frame in range(10):
        tracker.update([[frame / 2, 0]], [0.9], frame / 2)
    assert tracker.update([], [], 5.0).positions_m[0] == pytest.approx([5, 0], abs=0.15)


@pytest.fixture
def cascade():
    tracker = BoxTracker("paper")
    tracker.update([BODY], [0.9], 0.0, heads=[HEAD])
    return tracker


def test_pairs_are_matched_before_lone_bodies(cascade):
    tracks = cascade.update(
        [BODY, BODY + 15 * RIGHT], [0.7, 0.8], 0.1, heads=[HEAD + 15 * RIGHT], head_owners=[1]
    )
    assert (tracks.ids.tolist(), tracks.scores.tolist()) == ([1, 2], [0.8, 0.7])


def test_lone_bodies_are_matched_before_lone_heads(cascade):
    tracks = cascade.update(
        [BODY + 15 * RIGHT], [0.8], 0.1, heads=[HEAD], head_scores=[0.7], head_owners=[-1]
    )
    assert (tracks.ids.tolist(), tracks.scores.tolist()) == ([1], [0.8])


def test_a_lone_head_continues_a_track_but_starts_none(cascade):
    for frame in range(1, 30):
        tracks = cascade.update([], [], frame / 10, heads=[HEAD, HEAD + 300])
        assert (tracks.ids.tolist(), len(cascade)) == ([1], 1)


def test_only_high_scores_take_part(cascade):
    assert len(cascade.update([BODY], [0.49], 0.1)) == 0


@pytest.mark.parametrize("fps", [1, 100])
@pytest.mark.parametrize(("unmatched", "ended", "next_id"), [(10, [], 1), (11, [1], 2)])
def test_a_track_ends_after_more_than_ten_unmatched_frames(cascade, fps, unmatched, ended, next_id):
    for frame in range(1, unmatched + 1):
        tracks = cascade.update([], [], frame / fps)
    assert tracks.ended_ids.tolist() == ended
    assert cascade.update([BODY], [0.9], (unmatched + 1) / fps).ids.tolist() == [next_id]


def test_boxes_that_do_not_overlap_do_not_match(cascade):
    assert cascade.update([BODY + 41 * RIGHT], [0.9], 0.1).ids.tolist() == [2]


@pytest.mark.parametrize(("looks", "expected"), [(None, [0.7, 0.8]), ([[0, 1], [1, 0]], [0.8, 0.7])])
def test_appearance_joins_overlap_in_the_cost(looks, expected):
    tracker, boxes = BoxTracker("paper"), [BODY, BODY + 5 * RIGHT]
    tracker.update(boxes, [0.9, 0.9], 0.0, embeddings=np.eye(2))
    assert tracker.update(boxes, [0.7, 0.8], 0.1, embeddings=looks).scores.tolist() == expected
