import asyncio
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import grpc
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.service.fleet import Fleet
from benchmarks.trackers.crowd import Crowd
from footfall import AsyncClient, BoxDetections, Client, local_server
from footfall.errors import InputError, StreamInUseError, UnavailableError
from footfall.site import Area, Layout, Line
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub
from footfall.wire.checkpoint_file import CheckpointFile
from footfall.wire.frame_sets import FrameSetEncoder
from footfall_server.service import checkpoints
from tests.server.service.wire import eventually
from tests.toys import picture

SITE = Layout(
    lines=[Line(name="door", points_px=[(160, 900), (160, 0)])],
    zones=[Area(name="hall", points_px=[(0, 0), (200, 0), (200, 900), (0, 900)])],
)
DETECTIONS = [
    BoxDetections(one.boxes, one.scores, one.embeddings)
    for one, _ in Crowd(12, 5, embedding_width=4).frames(60)
]
FRAMES = [picture((5 + step // 2, 8), (35 - step // 2, 20)) for step in range(60)]


def facts(result):
    return (
        result.sequence,
        list(result.tracks),
        result.ended_ids,
        result.events,
        result.zones,
        result.lines,
        result.drop,
    )


def timed(payloads):
    return [(payload, step / 5) for step, payload in enumerate(payloads)]


def undisturbed(client, payloads):
    with client.stream("calm", site=SITE) as stream:
        return list(map(facts, stream.track_all(timed(payloads))))


def test_a_stream_through_nginx_is_unchanged_by_its_servers_being_killed(
    program, client, toy_models, tmp_path
):
    program("nginx")
    payloads, results = [*FRAMES[:25], b"junk", *FRAMES[25:]], []
    with ExitStack() as stack:
        fleet = Fleet(stack, toy_models / "boxes", tmp_path)
        stream = stack.enter_context(stack.enter_context(Client(fleet.address)).stream("door", site=SITE))
        for result in stream.track_all(timed(payloads)):
            results.append(result)
            if result.sequence in (10, 30):
                fleet.start(fleet.kill_holder())
        assert stream.resumed
    assert list(map(facts, results)) == undisturbed(client, payloads)
    assert len({result.epoch for result in results}) == 1
    assert results[-1].lines["door"].forward == results[-1].lines["door"].backward == 1


def test_ready_detections_are_replayed_to_the_next_server_and_watched_only_once(server, client, toy_models):
    async def run(addresses, doomed):
        async with AsyncClient(addresses) as other, other.stream("moved", site=SITE) as stream:
            results = [await stream.track(*one) for one in timed(DETECTIONS)[:30]]
            doomed.kill()
            return results + [result async for result in stream.track_all(timed(DETECTIONS)[30:])]

    watched = client.watch("moved")
    with local_server(toy_models / "boxes") as first:
        results = asyncio.run(run([first.address, server.address], first.process))
    assert list(map(facts, results)) == undisturbed(client, DETECTIONS)
    assert [next(watched).sequence for _ in range(30)] == list(range(31, 61))
    watched.close()


def is_back(stream):
    with suppress(UnavailableError):
        return stream.track(DETECTIONS[0], time.monotonic() % 3000 + 1)
    return False


def test_an_idle_stream_is_ended_and_resumes_unnoticed_until_patience_runs_out():
    with local_server("none", options=["--idle-timeout=0.2"]) as server, Client(server.address) as client:
        stream = client.stream("quiet", reconnect_s=0.3)
        first = stream.track(DETECTIONS[0], 0)
        eventually(lambda: not client.streams())
        second = stream.track(DETECTIONS[0], 0.1)
        assert (second.epoch, second.tracks.ids.tolist()) == (first.epoch, first.tracks.ids.tolist())
        server.process.kill()
        with pytest.raises(UnavailableError):
            stream.track(DETECTIONS[0], 0.2)
        with local_server("none", options=[f"--listen={server.address}"]):
            eventually(lambda: is_back(stream))
            assert stream.epoch == first.epoch


def test_a_killed_gateway_goes_on_from_its_file_and_repeats_no_id(server, client, tmp_path):
    gateway = (
        "import os, sys, footfall\n"
        "stream = footfall.Client(sys.argv[1]).stream('gate', checkpoint_file=sys.argv[2])\n"
        "for step in range(5):\n"
        "    box = [900 * step, 0, 900 * step + 40, 99]\n"
        "    stream.track(footfall.BoxDetections([box], [0.95]), step / 10)\n"
        "print(stream.epoch, flush=True)\n"
        "os.kill(os.getpid(), 9)"
    )
    command = [sys.executable, "-c", gateway, server.address, tmp_path / "gate"]
    epoch = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    with client.stream("gate", checkpoint_file=tmp_path / "gate") as stream:
        result = stream.track(BoxDetections([[3600, 0, 3640, 99], [0, 900, 40, 999]], [0.95] * 2), 0.5)
    assert (result.epoch, result.tracks.ids[result.tracks.observed].tolist()) == (epoch, [5, 6])


@pytest.fixture
def saved(client, tmp_path):
    with client.stream("kept", site=SITE, checkpoint_file=tmp_path / "kept") as stream:
        last = list(stream.track_all(timed(DETECTIONS)[:40]))[-1]
    return tmp_path / "kept", last


def test_whoever_resumes_takes_the_name_and_anyone_else_is_refused(client, saved, tmp_path):
    first = client.stream("kept", checkpoint_file=saved[0])
    with pytest.raises(StreamInUseError, match="already open"):
        client.stream("kept")
    with client.stream("kept", checkpoint_file=shutil.copy(saved[0], tmp_path / "copy")) as second:
        with pytest.raises(StreamInUseError, match="taken over"):
            first.track(DETECTIONS[40], 8)
        assert second.track(DETECTIONS[40], 8).epoch == saved[1].epoch


def test_totals_outlive_an_edit_of_the_site(client, saved):
    moved = Layout(zones=[Area(name="new", points_px=[(0, 0), (9, 0), (9, 9)]), *SITE.zones])
    with client.stream("kept", site=moved, checkpoint_file=saved[0]) as stream:
        zones = stream.track(DETECTIONS[40], 8).zones
    assert zones["new"].entries == 0 < saved[1].zones["hall"].entries <= zones["hall"].entries


@pytest.mark.parametrize(
    ("damage", "options", "cause"),
    [
        (lambda data: data[:-200], {}, "is damaged"),
        (
            lambda data: data.replace(np.float64(0).tobytes() * 2, np.float64(1).tobytes() * 2, 1),
            {},
            "checksum",
        ),
        (lambda data: data, {"tracker": "paper"}, "another model, tracker preset or floor"),
    ],
)
def test_a_stream_that_cannot_resume_says_so_and_has_a_new_epoch(client, saved, damage, options, cause):
    saved[0].write_bytes(damage(saved[0].read_bytes()))
    with client.stream("kept", checkpoint_file=saved[0], **options) as stream:
        result = stream.track(DETECTIONS[40], 8)
    assert not stream.resumed
    assert result.epoch != saved[1].epoch
    assert cause in result.warnings[0]


def test_a_file_that_is_no_checkpoint_is_not_overwritten(client, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        client.stream("kept", checkpoint_file=tmp_path / "notes")


def resume(server, found=DETECTIONS[40:43], **fields):
    requests = [
        pb.TrackRequest(open=pb.Open(stream="kept", site_toml=SITE.to_toml(), resume=fields, checkpoints=2))
    ]
    requests += [
        FrameSetEncoder("bgr", "raw").encode(41 + step, one, 8 + step / 5) for step, one in enumerate(found)
    ]
    with grpc.insecure_channel(server.address) as channel:
        return list(TrackerServiceStub(channel).Track(iter(requests)))


def test_newcomers_start_above_the_highest_id_that_the_client_saw(server, saved):
    stranger = BoxDetections([[5000, 0, 5040, 99]], [0.95])
    responses = resume(
        server, [stranger], checkpoint=CheckpointFile(saved[0]).load(), answered_sequence=40, highest_id=500
    )
    assert max(responses[1].result.tracks.ids) == 501


def test_resuming_without_a_checkpoint_is_an_error(server):
    with pytest.raises(grpc.RpcError, match="only from a checkpoint"):
        resume(server, highest_id=3)


def test_any_checkpoint_resumes_or_starts_afresh_and_every_frame_set_is_answered(server, saved):
    original = CheckpointFile(saved[0]).load()
    numbers = st.one_of(st.floats(), st.integers(-(2**63), 2**63 - 1), st.integers(-2, 3))

    @given(
        st.sampled_from(sorted(checkpoints.unpack(original))),
        numbers,
        st.sampled_from(["one", "all", "shape", "gone"]),
    )
    def check(name, number, how):
        arrays, checkpoint = dict(checkpoints.unpack(original)), pb.Checkpoint()
        array = arrays.pop(name).astype(type(number))
        if how != "gone":
            array.flat[: 1 if how == "one" else None] = number
            arrays[name] = array.ravel()[1:] if how == "shape" else array
        checkpoint.CopyFrom(original)
        checkpoint.ClearField("arrays")
        checkpoints.pack(arrays, checkpoint)
        opened, *answers = resume(server, checkpoint=checkpoint)
        assert opened.opened.resumed != bool(opened.opened.not_resumed)
        assert [answer.result.sequence for answer in answers] == [41, 42, 43]
        assert all(np.isfinite(answer.result.tracks.boxes_px).all() for answer in answers)

    check()
