import numpy as np
import pytest

from footfall.errors import InputError
from footfall_server.tracking import BoxTracker, FloorTracker
from footfall_server.tracking.step import step

GOOD = [100, 100, 140, 200]


def test_bad_boxes_are_counted_and_cost_nobody_else():
    bad = [[10, 480, 60, 480], [np.nan, 0, 9, 9], [60, 90, 10, 20], [0, 0, np.inf, 9], [0, 0, 1e300, 9], GOOD]
    clean, dirty = BoxTracker(), BoxTracker()
    for frame in range(5):
        box = np.add(GOOD, frame)
        expected = clean.update([box], [0.9], frame / 25)
        tracks = dirty.update([*bad, box], [99.0] * 5 + [np.nan, 0.9], frame / 25)
        assert (tracks.rejected, expected.rejected) == (6, 0)
        assert list(tracks) == list(expected)


def test_bad_positions_are_counted():
    tracks = FloorTracker().update([[np.nan, 0], [1, 2], [0, -np.inf]], [0.9] * 3, 0.0)
    assert (tracks.rejected, tracks.positions_m.tolist()) == (2, [[1, 2]])


def test_any_kind_of_array_works_without_compiling_again():
    read_only = np.array([GOOD], float)
    read_only.flags.writeable = False
    strided = np.repeat(read_only, 2, axis=1)[:, ::2]
    tracker = BoxTracker()
    for frame, boxes in enumerate([[GOOD], np.float32([GOOD]), np.uint8([GOOD]), read_only, strided]):
        assert tracker.update(boxes, (0.9,), frame, embeddings=boxes).boxes == pytest.approx(read_only)
    assert len(step.signatures) == 1


def test_the_callers_arrays_are_left_alone():
    embeddings = np.float32([[3, 4]])
    BoxTracker().update([GOOD], [0.9], 0.0, embeddings=embeddings)
    assert embeddings.tolist() == [[3, 4]]


def test_an_empty_frame_gives_well_formed_columns():
    boxes = BoxTracker().update([], [], 0.0, embeddings=[], heads=[], head_scores=[], head_owners=[])
    floor = FloorTracker().update(np.empty((0, 2)), [], 0.0)
    assert (boxes.boxes.shape, floor.positions_m.shape, floor.velocities.shape) == ((0, 4), (0, 2), (0, 2))
    assert (floor.ids.dtype, floor.ended_ids.dtype, floor.observed.dtype) == (np.int64, np.int64, bool)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"boxes_xyxy": GOOD}, r"shape \(n, 4\)"),
        ({"boxes_xyxy": [[1, 2, 3, 4], [1]]}, "array of numbers"),
        ({"scores": [0.9, 0.9]}, "one for each detection"),
        ({"scores": ["high"]}, "array of numbers"),
        ({"time_s": 0.5}, "runs backwards"),
        ({"time_s": 1.0}, "stands still"),
        ({"time_s": np.nan}, "finite"),
        ({"time_s": None}, "number of seconds"),
        ({"embeddings": [[1, 0, 0]]}, "earlier ones had 2"),
        ({"embeddings": [1, 0]}, "1 rows"),
        ({"heads": [GOOD], "head_scores": []}, "head_scores"),
        ({"head_scores": [0.9]}, "head_scores"),
        ({"heads": [GOOD], "head_owners": [1]}, "row of one of the 1 boxes"),
        ({"heads": [GOOD, GOOD], "head_owners": [0, 0]}, "several heads"),
    ],
)
def test_a_wrong_call_names_its_fault_and_changes_nothing(change, message):
    tracker = BoxTracker()
    tracker.update([GOOD], [0.9], 1.0, embeddings=[[1, 0]])
    before = tracker.snapshot()
    with pytest.raises(InputError, match=message):
        tracker.update(**{"boxes_xyxy": [GOOD], "scores": [0.9], "time_s": 2.0} | change)
    np.testing.assert_equal(tracker.snapshot(), before)


def test_an_unknown_preset_is_refused():
    with pytest.raises(InputError, match="default or paper"):
        FloorTracker("fast")


def test_scores_too_low_to_start_a_track_give_one_warning(stream, caplog):
    warnings = [stream.see([0, 0], frame, score=0.05).warning for frame in range(30)]
    assert [warning for warning in warnings if warning] == caplog.messages
    assert len(caplog.messages) == 1
    assert "below 0.5" in caplog.messages[0]


def test_weak_detections_after_a_real_visit_give_no_warning(stream):
    stream.see([0, 0], 0.0)
    assert not any(stream.see([0, 0], 60 + frame, score=0.2).warning for frame in range(30))


@pytest.mark.parametrize("scores", [[95, 80, 12], [3.0, 0.8, -0.4], [0.62, 0.58, 0.2]])
def test_other_score_scales_tell_people_from_noise(stream, scores):
    for frame in range(10):
        tracks = stream.see([[0, 0], [5, 0], [10, 0]], frame / 10, score=scores)
    assert tracks.scores.tolist() == scores[:2]


@pytest.mark.parametrize("wild_frame", [0, 1, 5])
def test_one_wild_score_does_not_silence_the_stream(stream, wild_frame):
    for frame in range(10):
        tracks = stream.see([0, 0], frame / 10, score=1e30 if frame == wild_frame else 0.9)
        assert tracks.observed.tolist() == [True]


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("scatter_m", [0.0, 0.01])
def test_everyone_on_one_spot_stays_bounded(new_stream, preset, scatter_m):
    stream, random = new_stream(preset), np.random.default_rng(0)
    for frame in range(3):
        tracks = stream.see(random.normal(0, scatter_m, (1600, 2)), frame / 25)
    assert len(set(tracks.ids)) == len(tracks) >= 1500
    assert len(stream.tracker) < 1800


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_extreme_places_sizes_and_times_give_finite_tracks(preset):
    random, tracker, time_s = np.random.default_rng(0), BoxTracker(preset), 0.0
    for _ in range(400):
        corners = random.normal(size=(20, 2)) * 10.0 ** random.integers(-5, 10)
        boxes = np.hstack([corners, corners + 10.0 ** random.uniform(-7, 9, (20, 2))])
        time_s += max(
            10.0 ** random.choice([-300, -9, -2, 0, 6], p=[0.3, 0.2, 0.3, 0.18, 0.02]), time_s * 1e-15
        )
        tracks = tracker.update(boxes, random.random(20), time_s, heads=boxes[::-1])
        assert np.isfinite(tracks.boxes).all()
        assert np.isfinite(tracks.velocities).all()
        BoxTracker(preset).restore(tracker.snapshot())
