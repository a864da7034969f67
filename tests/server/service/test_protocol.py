import threading

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from hypothesis import given, settings
from hypothesis import strategies as st

from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub
from footfall.wire.transport import MAX_FRAME_SET_BYTES
from tests.server.service.wire import converse, eventually, metric, raw_frame
from tests.toys import picture


def frame_set(number, **fields):
    fields = {"frames": [raw_frame(picture((10, 10)))], "time_us": number * 40_000} | fields
    return pb.FrameSet(sequence=number, **fields)


def test_work_queued_at_half_close_is_all_answered_in_order(server):
    results = converse(server, [frame_set(number) for number in range(20)], model="slow")
    assert [result.sequence for result in results] == list(range(20))
    assert all(result.HasField("tracks") for result in results)
    timings = results[-1].timings
    stages = timings.queue_us + timings.decode_us + timings.detect_us + timings.track_us
    assert timings.detect_us > 0
    assert stages == pytest.approx(timings.total_us, abs=3)


def test_a_frame_set_may_span_messages_and_take_its_frames_median_time(server):
    parts = [
        pb.FrameSet(
            sequence=7, more=camera != "C3", frames=[raw_frame(picture((5, 5)), camera=camera, time_us=time)]
        )
        for camera, time in (("C1", 1000), ("C2", 90_000), ("C3", 1200))
    ]
    (result,) = converse(server, parts, model="floor")
    assert (result.sequence, result.time_us, result.missing_cameras) == (7, 1200, ["C4"])
    assert list(result.tracks.positions_m) == pytest.approx([0.5, 0.5])


def test_a_frame_set_without_its_end_is_answered_too(server):
    results = converse(server, [frame_set(1, more=True), frame_set(2), frame_set(3, more=True)])
    assert ["never ended" in result.drop.message for result in results] == [True, False, True]


def test_an_oversized_frame_set_costs_only_itself(server):
    huge = frame_set(2, frames=[pb.Frame(data=bytes(MAX_FRAME_SET_BYTES + 1))])
    before, dropped, after = converse(server, [frame_set(1), huge, frame_set(3)])
    assert dropped.drop.reason == pb.DROP_REASON_TOO_LARGE
    assert "128 MiB" in dropped.drop.message
    assert before.tracks.ids == after.tracks.ids == [1]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"frames": []}, "neither frames nor detections"),
        ({"time_us": None}, "no capture time"),
        ({"boxes": pb.BoxDetections()}, "only one of"),
        ({"frames": [pb.Frame()] * 65}, "limit of 64"),
        (
            {"frames": [pb.Frame(encoding=pb.ENCODING_RAW_RGB, width_px=2, height_px=2, data=b"abc")]},
            "takes 12",
        ),
        ({"frames": [], "boxes": pb.BoxDetections(boxes_px=[1, 2, 3], scores=[1])}, "call for 4"),
        ({"frames": [], "floor": pb.FloorDetections()}, "began with the other"),
    ],
)
def test_a_malformed_frame_set_is_dropped_with_its_cause(server, fields, cause):
    before, dropped, after = converse(server, [frame_set(1), frame_set(2, **fields), frame_set(3)])
    assert cause in dropped.drop.message
    assert before.tracks.ids == after.tracks.ids == [1]


numbers = st.lists(st.floats(width=32), max_size=8)
frames = st.builds(
    pb.Frame,
    camera=st.sampled_from(["", "C1", "C2"]),
    data=st.sampled_from([b"", b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n", bytes(12)]) | st.binary(max_size=30),
    encoding=st.integers(0, 6),
    width_px=st.sampled_from([0, 2, 2**32 - 1]),
    height_px=st.sampled_from([0, 2, 2**32 - 1]),
)
times = st.none() | st.integers(0, 10**6) | st.integers(-(2**63), 2**63 - 1)
boxes = st.builds(
    pb.BoxDetections,
    boxes_px=st.lists(st.floats(width=32), min_size=4, max_size=4) | numbers,
    scores=st.just([0.9]) | numbers,
    embeddings=numbers,
    head_owners=st.lists(st.integers(-2, 2), max_size=1),
)
anything = st.one_of(
    st.builds(pb.FrameSet, time_us=times, frames=st.lists(frames, max_size=2)),
    st.builds(pb.FrameSet, time_us=times, boxes=boxes),
    st.builds(
        pb.FrameSet, time_us=times, floor=st.builds(pb.FloorDetections, positions_m=numbers, scores=numbers)
    ),
    st.builds(pb.FrameSet, withheld=st.builds(pb.Drop, reason=st.integers(0, 20))),
)


@settings(max_examples=100)
@given(st.lists(anything, max_size=8), st.sampled_from(["boxes", "floor"]))
def test_every_frame_set_gets_one_answer_and_none_is_a_failure_of_the_server(server, frame_sets, model):
    results = converse(server, frame_sets, model=model)
    assert len(results) == len(frame_sets)
    assert all(result.HasField("tracks") or result.drop.reason for result in results)
    assert pb.DROP_REASON_DETECTOR_FAILED not in [result.drop.reason for result in results]


@pytest.mark.parametrize(
    "requests",
    [
        [],
        [pb.TrackRequest(frame_set=frame_set(1))],
        [pb.TrackRequest(open=pb.Open(stream="twice"))] * 2,
        [pb.TrackRequest(open=pb.Open(stream="line\nbreak"))],
    ],
)
def test_a_broken_conversation_ends_with_invalid_argument(server, requests):
    with grpc.insecure_channel(server.address) as channel, pytest.raises(grpc.RpcError) as caught:
        list(TrackerServiceStub(channel).Track(iter(requests)))
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_streams_cancelled_in_mid_frame_leave_nothing_and_their_frames_are_counted(server):
    released = threading.Event()

    def requests(name):
        yield pb.TrackRequest(open=pb.Open(stream=name, model="slow"))
        yield from (pb.TrackRequest(frame_set=frame_set(number)) for number in range(6))
        released.wait()

    cancelled = metric(server, "footfall_drops_total", reason="cancelled")
    with grpc.insecure_channel(server.address) as channel:
        for number in range(10):
            call = TrackerServiceStub(channel).Track(requests(f"gone-{number}"))
            next(call), next(call)
            call.cancel()
        released.set()
    eventually(lambda: metric(server, "footfall_streams") == 0)
    assert metric(server, "footfall_queue_depth") == 0
    assert metric(server, "footfall_drops_total", reason="cancelled") > cancelled
    answered = metric(server, "footfall_frame_sets_total") + metric(server, "footfall_drops_total")
    assert metric(server, "footfall_frame_sets_received_total") == answered


def test_health_and_reflection_are_the_standard_ones(server):
    with grpc.insecure_channel(server.address) as channel:
        for service in ("", "footfall.v1.TrackerService"):
            answer = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service))
            assert answer.status == answer.SERVING
        described = ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol(
            "footfall.v1.TrackerService"
        )
    assert [method.name for method in described.service[0].method] == [
        "Track",
        "Watch",
        "ListModels",
        "ListStreams",
    ]
