"""What both trackers promise with their defaults."""

import numpy as np
import pytest


def test_a_confident_newcomer_is_reported_at_once(stream):
    assert stream.see([0, 0], 0.0).ids.tolist() == [1]
    assert stream.see([[0, 0], [9, 0]], 0.04).ids.tolist() == [1, 2]


def test_a_newcomer_at_the_operating_point_is_reported_soon(stream):
    for frame in range(13):
        places = [[0, 0], [9, 0]] if frame else [[0, 0]]
        tracks = stream.see(places, frame / 25, score=[0.95, stream.tracker.birth_score][: len(places)])
    assert tracks.ids.tolist() == [1, 2]


def test_trackers_do_not_share_ids(new_stream):
    first = new_stream()
    first.see([[0, 0], [5, 0], [10, 0]], 0.0)
    assert new_stream().see([0, 0], 0.0).ids.tolist() == [1]
    assert first.see([[0, 0], [5, 0], [10, 0], [15, 0]], 0.1).ids.tolist() == [1, 2, 3, 4]


def test_reset_forgets_tracks_ids_and_time(stream):
    stream.see([[0, 0], [5, 0]], 100.0)
    stream.tracker.reset()
    assert len(stream.tracker) == 0
    assert stream.see([5, 0], 0.0).ids.tolist() == [1]


def test_someone_who_leaves_at_speed_is_never_shown_as_seen_and_then_ends(stream):
    for frame in range(50):
        assert stream.see([frame * 0.16, 0], frame / 25).observed.tolist() == [True]
    later = [stream.see([], frame / 25) for frame in range(50, 300)]
    assert not any(tracks.observed.any() for tracks in later)
    assert not any(len(tracks) for tracks in later[25:])
    assert np.concatenate([tracks.ended_ids for tracks in later]).tolist() == [1]
    assert len(stream.tracker) == 0


def test_a_missed_walker_is_predicted(stream):
    bystanders = [[-5, -5], [15, 5]]
    for frame in range(40):
        stream.see([[frame * 0.1, 0], *bystanders], frame / 10)
    tracks = stream.see(bystanders, 4.0)
    assert tracks.observed.tolist() == [False, True, True]
    assert stream.places_m(tracks)[0] == pytest.approx([4, 0], abs=0.1)


@pytest.mark.parametrize("empty_frames", [0, 600])
def test_a_minute_later_the_same_spot_holds_someone_else(stream, empty_frames):
    stream.see([1, 1], 0.0)
    results = [stream.see([], frame / 10) for frame in range(1, empty_frames + 1)]
    results.append(stream.see([1, 1], 60.1))
    assert results[-1].ids.tolist() == [2]
    assert np.concatenate([tracks.ended_ids for tracks in results]).tolist() == [1]


@pytest.mark.parametrize("start_s", [0.0, 1.8e9])
def test_ids_and_speed_hold_when_frames_are_dropped(stream, start_s):
    random = np.random.default_rng(1)
    times_s = np.arange(200) / 25
    times_s = times_s[(random.random(200) < 0.5) & ((times_s < 4) | (times_s > 5))]
    for time_s in times_s:
        tracks = stream.see([[1.4 * time_s, 0], [11 - 1.4 * time_s, 2]], start_s + time_s)
        assert tracks.ids.tolist() == [1, 2]
        if time_s > 3:
            assert tracks.velocities / stream.scale == pytest.approx(np.array([[1.4, 0], [-1.4, 0]]), abs=0.2)


@pytest.mark.parametrize("fps", [2, 7, 30])
def test_an_id_survives_two_and_a_half_seconds_behind_a_pillar(stream, fps):
    for time_s in np.arange(0, 8, 1 / fps):
        tracks = stream.see([] if 4 < time_s < 6.5 else [1.2 * time_s, 0], time_s)
    assert tracks.ids.tolist() == [1]


def test_people_who_pass_each_other_at_two_frames_a_second_keep_their_ids(stream):
    for time_s in np.arange(0, 8, 0.5):
        places = [[1.3 * time_s, 0], [10 - 1.3 * time_s, 0.2]]
        tracks = stream.see(places, time_s)
    assert [stream.id_at(tracks, place) for place in places] == [1, 2]


def test_a_crowd_is_not_capped(stream):
    places = 3.0 * np.indices((25, 20)).reshape(2, -1).T
    for frame in range(3):
        assert stream.see(places + 0.05 * frame, frame / 25).ids.tolist() == list(range(1, 501))


def test_short_visits_leave_nothing_behind(stream):
    random, sizes, ended = np.random.default_rng(0), [], []
    for second in range(500):
        tracks = stream.see(random.uniform(0, 1e6, (200, 2)), second, embeddings=random.normal(size=(200, 8)))
        ended += tracks.ended_ids.tolist()
        if second in (50, 499):
            sizes.append(sum(np.asarray(part).nbytes for part in stream.tracker.snapshot().values()))
    assert sizes[0] == sizes[1]
    assert len(set(ended)) == len(ended) == 100_000 - len(stream.tracker)


@pytest.mark.parametrize("fps", [3, 25])
def test_ids_hold_when_the_camera_shakes_by_as_much_as_the_gaps_between_people(box_stream, fps):
    random = np.random.default_rng(2)
    places = 1.6 * np.indices((5, 3)).reshape(2, -1).T + random.uniform(-0.5, 0.5, (15, 2))
    for frame in range(60):
        shaken = places + (random.normal(0, 0.6, 2) if frame > 10 else 0)
        tracks = box_stream.see(shaken, frame / fps)
        assert [box_stream.id_at(tracks, place) for place in shaken] == list(range(1, 16))


def meet_and_turn_back(stream, looks):
    """Two people meet out of sight and go back the way they came, which motion alone takes for passing."""
    random = np.random.default_rng(3)
    for time_s in np.arange(0, 7, 0.2):
        offset_m = 0.5 * abs(time_s - 5)
        places = [] if offset_m < 0.35 else [[-offset_m, 0], [offset_m, 0]]
        extra = {} if looks is None else {"embeddings": random.normal(looks, 0.05)[: len(places)]}
        tracks = stream.see(places, time_s, **extra)
    return [stream.id_at(tracks, place) for place in places]


@pytest.mark.parametrize("shared", [0.0, 1.0], ids=["unrelated looks", "mostly alike"])
def test_appearance_settles_what_motion_gets_wrong(new_stream, shared):
    assert meet_and_turn_back(new_stream(), None) == [2, 1]
    assert meet_and_turn_back(new_stream(), np.eye(2, 16) + shared) == [1, 2]


@pytest.mark.parametrize("looks", [np.ones((2, 16)), np.zeros((2, 16)), np.full((2, 16), np.nan)])
def test_embeddings_that_tell_nobody_apart_change_nothing(stream, looks):
    assert meet_and_turn_back(stream, looks) == [2, 1]
