"""The service as a client without the SDK sees it."""

import time

import grpc

from benchmarks.service.process import scraped
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub


def raw_frame(image, **fields):
    height, width = image.shape[:2]
    return pb.Frame(
        data=image.tobytes(), encoding=pb.ENCODING_RAW_BGR, width_px=width, height_px=height, **fields
    )


def converse(server, frame_sets, **opening):
    """Send everything, half-close, and return every result."""
    requests = [pb.TrackRequest(open=pb.Open(**{"stream": "raw"} | opening))]
    requests += [pb.TrackRequest(frame_set=frame_set) for frame_set in frame_sets]
    with grpc.insecure_channel(server.address) as channel:
        opened, *responses = TrackerServiceStub(channel).Track(iter(requests))
    assert opened.HasField("opened")
    return [response.result for response in responses]


def metric(server, name, **labels):
    values = [
        value for key, value in scraped(server).items() if key[0] == name and labels.items() <= set(key[1:])
    ]
    assert values, f"no series {name} {labels}"
    return sum(values)


def eventually(condition, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
