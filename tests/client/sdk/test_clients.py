import asyncio
import socket
import threading

import numpy as np
import pytest

from footfall import AsyncClient, BoxDetections, Client, FloorDetections
from footfall.errors import DroppedError, InputError, NotFoundError, StreamInUseError, UnavailableError
from footfall.wire import frame_sets
from footfall_server.tracking import BoxTracker
from tests.toys import box_at, picture

PERSON = picture((10, 10))
WALK = [(picture((5 + step, 10)), step / 10) for step in range(20)]


def summary(results):
    return [(result.time_s, list(result.tracks)) for result in results]


def test_all_four_ways_of_calling_give_the_same_tracks(client):
    async def run_async():
        async with AsyncClient(client.address) as other:
            async with other.stream("a") as stream:
                singly = [await stream.track(*frame_set) for frame_set in WALK]
            async with other.stream("a") as stream:
                return singly, [result async for result in stream.track_all(WALK)]

    with client.stream("a") as stream:
        singly = [stream.track(*frame_set) for frame_set in WALK]
    with client.stream("a") as stream:
        pipelined = list(stream.track_all(WALK))
    for results in (pipelined, *asyncio.run(run_async())):
        assert summary(results) == summary(singly)
    (track,) = singly[-1].tracks
    assert (track.id, track.observed, track.position_m) == (1, True, None)
    assert track.box == pytest.approx(box_at(24, 10), abs=2)
    assert track.velocity == pytest.approx((80, 0), abs=10)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_ready_detections_give_what_the_tracker_itself_gives(client, preset):
    rng, tracker = np.random.default_rng(0), BoxTracker(preset)
    looks = rng.normal(size=(3, 16)).astype(np.float32)
    with client.stream("ready", tracker=preset) as stream:
        for step in range(16):
            bodies = np.array([[x + 4 * step, 50, x + 4 * step + 40, 150] for x in (0, 100, 200)], np.float32)
            heads = bodies + np.float32([12, 0, -12, -80])
            shown = 3 if step < 8 else 2
            extras = {"embeddings": looks[:shown], "heads": heads, "head_scores": np.float32([0.9] * 3)}
            extras["head_owners"] = [0, 1, 2 if shown == 3 else -1]
            scores = np.float32([0.9] * shown)
            expected = tracker.update(bodies[:shown], scores, step / 8, **extras)
            tracks = stream.track(BoxDetections(bodies[:shown], scores, **extras), step / 8).tracks
            assert tracks.ids.tolist() == expected.ids.tolist() == [1, 2, 3]
            assert tracks.boxes == pytest.approx(expected.boxes)


def test_unix_times_keep_their_microseconds(client):
    with client.stream("epoch") as stream:
        assert stream.track(PERSON, 1_798_900_000.123456).time_s == 1_798_900_000.123456


def test_a_source_that_waits_delays_no_result(client):
    seen = threading.Event()

    def source():
        yield PERSON, 0
        assert seen.wait(20)
        yield PERSON, 0.1

    with client.stream("patient") as stream:
        results = stream.track_all(source())
        assert next(results).sequence == 1
        seen.set()
        assert [result.sequence for result in results] == [2]


def test_a_slow_server_slows_the_source(client):
    taken = []
    with client.stream("replay", model="slow") as stream:
        for result in stream.track_all((taken.append(step) or PERSON, step) for step in range(20)):
            assert len(taken) <= result.sequence + 9
    assert len(taken) == 20


def test_a_stream_is_usable_after_breaking_out_of_a_pipeline(client):
    with client.stream("break") as stream:
        for _ in stream.track_all(WALK):
            break
        assert stream.track(PERSON, 50).time_s == 50


def test_an_error_in_the_source_comes_after_the_results_before_it(client):
    def source():
        yield from WALK[:3]
        raise OSError("unplugged")

    with client.stream("unplugged") as stream:
        results = stream.track_all(source())
        assert [next(results).sequence for _ in range(3)] == [1, 2, 3]
        with pytest.raises(OSError, match="unplugged"):
            next(results)


def test_an_async_timeout_does_not_end_the_stream(server):
    async def run():
        async with AsyncClient(server.address) as client, client.stream("timeout", model="slow") as stream:
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(stream.track(PERSON, 0), 0.001)
            return await stream.track(PERSON, 0.1)

    assert asyncio.run(run()).sequence == 2


def test_async_errors_name_their_cause(server):
    async def run():
        async with AsyncClient(server.address) as client:
            with pytest.raises(NotFoundError, match="nonesuch"):
                async with client.stream("a", model="nonesuch"):
                    pass
            async with client.stream("a") as stream:
                with pytest.raises(DroppedError, match="cannot be decoded"):
                    await stream.track(b"junk", 0)
                return await client.models(), await client.streams()

    models, (status,) = asyncio.run(run())
    assert models[0].name == "boxes"
    assert (status.name, status.frame_sets_dropped) == ("a", 1)


def test_a_frame_set_too_large_to_send_is_answered_in_its_turn(client, monkeypatch):
    monkeypatch.setattr(frame_sets, "MAX_FRAME_SET_BYTES", 2 * PERSON.size)
    with client.stream("large") as stream:
        results = list(stream.track_all([(PERSON, 0), (picture(scale=2), 0.1), (PERSON, 0.2)]))
    assert [result.drop and result.drop.reason for result in results] == [None, "too_large", None]


@pytest.mark.parametrize(
    ("frames", "time_s", "cause"),
    [
        (None, 0, "not NoneType"),
        (PERSON.astype(np.float32), 0, "not float32"),
        (PERSON[..., 0], 0, r"\(240, 320\)"),
        (PERSON, float("nan"), "capture time"),
        (PERSON, 1.8e15, "in seconds"),
        (BoxDetections(np.zeros((4, 6)), np.zeros(6)), 0, r"shape \(n, 4\)"),
        (FloorDetections(np.zeros((2, 2)), [1, 1], np.zeros((8, 2))), 0, "one row for each"),
    ],
)
def test_a_wrong_argument_is_named_and_harms_nothing(client, frames, time_s, cause):
    with client.stream("arguments") as stream:
        with pytest.raises(InputError, match=cause):
            stream.track(frames, time_s)
        assert stream.track(PERSON, 1).sequence == 1


def test_wrong_options_are_named(client):
    with pytest.raises(InputError, match="one of replay, live"):
        client.stream("a", mode="fast")
    with pytest.raises(TypeError, match="no option 'modle'"):
        client.stream("a", modle="boxes")


def test_a_name_is_held_by_one_client_at_a_time(client):
    with client.stream("lobby") as first:
        with pytest.raises(StreamInUseError, match="lobby"):
            client.stream("lobby")
        first.track(PERSON, 0)
        (status,) = client.streams()
        assert (status.epoch, status.frame_sets_tracked, status.tracks) == (first.epoch, 1, 1)
    with client.stream("lobby") as second:
        assert second.epoch != first.epoch


def test_an_absent_server_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with Client(address) as client, pytest.raises(UnavailableError, match=address):
            client.stream("a")
