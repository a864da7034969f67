"""Many streams on one model, and cameras that disagree about the time."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

import numpy as np
import pytest

from footfall import AsyncClient, Client, local_server
from footfall.errors import DroppedError, LimitError
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.conversation import Conversation
from footfall_server.service import limits
from footfall_server.service.turns import Request, Turns
from tests.server.service.wire import metric
from tests.toys import picture


def queued(batch, requests):
    """The runs that come of (owner, kind, item) requests, all of which wait behind one run."""
    turns, runs, started, gate = Turns(1, batch), [], threading.Event(), threading.Event()

    def run(items):
        runs.append(items)
        return [1 / item for item in items]

    turns.submit("first", Request(lambda _: [started.set() or gate.wait()]))
    started.wait()
    outcomes = [turns.submit(owner, Request(run, item, kind)) for owner, kind, item in requests]
    gate.set()
    failed = [bool(outcome.exception()) for outcome in outcomes]
    turns.close()
    return runs, failed


def test_a_stream_with_a_backlog_takes_turns_with_the_others():
    requests = [("greedy", None, item) for item in (1, 2, 3)] + [("modest", None, 9)]
    assert queued(4, requests)[0] == [[1], [9], [2], [3]]


def test_like_frames_share_a_run_and_a_bad_one_fails_alone():
    runs, failed = queued(
        3, [("a", "wide", 1), ("b", "tall", 2), ("c", "wide", 0), ("d", "wide", 4), ("e", "wide", 5)]
    )
    assert runs == [[1, 0, 4], [1], [0], [4], [2], [5]]
    assert failed == [False, False, True, False, False]


def test_batched_streams_get_the_tracks_that_they_get_alone(client, toy_models):
    def tracks(some_client, number):
        images = np.zeros((12, 256, 256, 3), np.uint8)
        for step, image in enumerate(images):
            image[20 * number : 20 * number + 60, 5 * step : 5 * step + 25, 2] = 255
        with some_client.stream(f"s{number}", model="blocks") as stream:
            return [list(one.tracks) for one in stream.track_all(zip(images, np.arange(12) / 5, strict=True))]

    with (
        local_server(toy_models / "blocks", options=["--batch=3"]) as server,
        Client(server.address) as batched,
        ThreadPoolExecutor(5) as pool,
    ):
        together = list(pool.map(tracks, [batched] * 5, range(5)))
    assert together == [tracks(client, number) for number in range(5)]
    assert all(map(all, together))


def test_without_credit_a_live_client_sends_only_its_newest_frame():
    conversation, posted = Conversation(["localhost:1"], "live", {"mode": "live"}), []
    conversation.begin(posted.extend)
    conversation.read(pb.TrackResponse(opened=pb.Opened(credit=2, window=64)))
    for step in range(6):
        conversation.send(b"frame", step)
    conversation.read(pb.TrackResponse(received={"sequence": 1}))
    sent = [(request.frame_set.sequence, len(request.frame_set.frames)) for request in posted[1:]]
    assert sent == [(1, 1), (2, 1), (3, 0), (4, 0), (5, 0), (6, 1)]
    assert posted[3].frame_set.withheld.reason == pb.DROP_REASON_OVERLOAD


def test_frames_too_large_to_send_use_up_no_credit(client, monkeypatch):
    with client.stream("heavy", mode="live") as stream:
        with monkeypatch.context() as patch:
            patch.setattr("footfall.wire.frame_sets.MAX_FRAME_SET_BYTES", 10)
            for step in range(5):
                with pytest.raises(DroppedError, match="past the limit"):
                    stream.track(picture(), step)
        assert stream.track(picture((10, 10)), 5).tracks


def test_a_small_stream_is_answered_while_a_large_frame_is_being_looked_through(client):
    class Endless:
        size = 20_000, 20_000

        def cut(self, region, size):
            cutting.set()
            if region != (0, 0, *self.size) and done.is_set():
                raise OSError("enough")
            return np.zeros((*size[::-1], 3), np.uint8)

    cutting, done = threading.Event(), threading.Event()
    with (
        client.stream("large", model="blocks") as large,
        client.stream("small", model="blocks") as small,
        ThreadPoolExecutor(1) as pool,
    ):
        looking = pool.submit(large.track, Endless(), 0)
        cutting.wait()
        for step in range(20):
            small.track(picture(), step)
        done.set()
        with pytest.raises(DroppedError, match="enough"):
            looking.result()


def test_past_the_limits_of_streams_and_watchers_the_refusal_names_them():
    async def run(address):
        async with AsyncClient(address) as client, AsyncExitStack() as stack:
            for number in range(limits.MAX_STREAMS):
                await stack.enter_async_context(client.stream(str(number)))
            with pytest.raises(LimitError, match="1024 streams"):
                await stack.enter_async_context(client.stream("one more"))

    with local_server("none") as server, Client(server.address) as client:
        asyncio.run(run(server.address))
        watching = [client.watch("a") for _ in range(limits.MAX_WATCHERS)]
        with pytest.raises(LimitError, match=f"{len(watching)} watchers"):
            client.watch("a")


@pytest.mark.parametrize("stray_s", [5, -5, 4e9])
def test_a_camera_with_another_clock_is_set_aside(server, client, stray_s):
    frames = dict.fromkeys(("C1", "C2"), picture((10, 10)))
    with client.stream("skew", model="floor") as stream:
        stream.track(frames, {"C1": 100, "C2": 100.02})
        result = stream.track(frames, {"C1": 100.1, "C2": 100.1 + stray_s})
        assert (result.time_s, result.missing_cameras) == (100.1, ("C2", "C3", "C4"))
        assert "camera C2's clock" in result.warnings[0]
        assert stream.track(frames, {"C1": 100.2, "C2": 100.2}).tracks.ids.tolist() == [1]
        heard = [
            metric(server, "footfall_camera_last_frame_timestamp_seconds", camera=name)
            for name in ("C1", "C3")
        ]
    assert heard[0] > heard[1]


def test_frames_that_are_all_steadily_late_are_tracked(client):
    with client.stream("late", mode="live") as stream:
        assert all(stream.track(picture((10, 10)), 1e9 + step).tracks for step in range(5))


def test_a_track_that_only_a_missing_camera_could_see_is_kept(client, toy_site):
    with client.stream("blind", model="floor") as stream:
        assert not toy_site.cameras[0].sees([0.1, 0.1, 0.9])
        stream.track({"C3": picture((1, 1))}, 0)
        held = [stream.track({"C1": picture()}, step) for step in range(1, 8)]
        gone = [stream.track({"C3": picture()}, step) for step in range(8, 14)]
    assert all(result.tracks.ids.tolist() == [1] and not result.tracks.observed[0] for result in held)
    assert [result.ended_ids for result in gone if result.ended_ids] == [(1,)]
