import io

import numpy as np
import pytest

from benchmarks.trackers.crowd import Crowd
from footfall.errors import InputError
from footfall_server.tracking import BoxTracker, FloorTracker


def feed(tracker, frame):
    if isinstance(tracker, FloorTracker):
        return tracker.update(
            frame.boxes[:, :2] / 60, frame.scores, frame.time_s, embeddings=frame.embeddings
        )
    heads = frame.boxes + np.array([12, 0, -12, -80])
    return tracker.update(frame.boxes, frame.scores, frame.time_s, embeddings=frame.embeddings, heads=heads)


@pytest.mark.parametrize("kind", [BoxTracker, FloorTracker])
@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_tracker_restored_at_every_frame_gives_identical_output(kind, preset):
    original, restored = kind(preset), kind(preset)
    for frame, _ in Crowd(40, fps=5.0, embedding_width=8).frames(40):
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, **restored.snapshot())
        restored = kind(preset)
        restored.restore(np.load(io.BytesIO(file.getvalue())))
        expected, tracks = feed(original, frame), feed(restored, frame)
        assert list(tracks) == list(expected)
        assert tracks.ended_ids.tolist() == expected.ended_ids.tolist()


def test_a_snapshot_does_not_change_with_its_tracker(stream):
    stream.see([0, 0], 0.0)
    snapshot = stream.tracker.snapshot()
    stream.see([[0, 0], [9, 9]], 1.0)
    stream.tracker.restore(snapshot)
    assert len(stream.tracker) == 1
    with pytest.raises(InputError, match="backwards"):
        stream.see([], -1.0)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("version", 2, "version 2"),
        ("paper", 1, "another preset"),
        ("axes", 3, "another kind"),
        ("tracks.place", np.full((2, 4), np.nan), "finite"),
        ("tracks.place", np.zeros((3, 4)), "shape"),
        ("tracks.size", [0, 1], "out of range"),
        ("tracks.score", None, "finite"),
        ("tracks.id", [1, 1], "one ID"),
        ("scene.last_id", [1], "one ID"),
        ("scene.held", [9], "agree"),
        ("looks", np.zeros((1, 4)), "agree"),
    ],
)
def test_a_damaged_snapshot_is_refused_and_changes_nothing(stream, name, value, message):
    stream.see([[0, 0], [9, 9]], 0.0)
    snapshot = stream.tracker.snapshot()
    with pytest.raises(InputError, match=message):
        stream.tracker.restore(snapshot | {name: value})
    np.testing.assert_equal(stream.tracker.snapshot(), snapshot)


def test_an_incomplete_snapshot_is_refused():
    with pytest.raises(InputError, match="no array called version"):
        BoxTracker().restore({})
