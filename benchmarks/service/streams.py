"""Many streams of ready detections through the SDK, and one stream's round trip beside a bare gRPC echo."""

import asyncio
import gc
import multiprocessing
import time

import grpc
import numpy as np
import typer

from benchmarks.service.fleet import free_address, wait_for_port
from benchmarks.trackers.crowd import Crowd
from footfall import AsyncClient, BoxDetections, Client, local_server
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.frame_sets import FrameSetEncoder

FPS, TRIPS = 10.0, 2000
TRACK = "/footfall.v1.TrackerService/Track"


def echo(address: str) -> None:
    async def same(requests, context):
        async for request in requests:
            await context.write(request)

    async def serve():
        server, handlers = grpc.aio.server(), {"Track": grpc.stream_stream_rpc_method_handler(same)}
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler("footfall.v1.TrackerService", handlers)]
        )
        server.add_insecure_port(address)
        await server.start()
        await server.wait_for_termination()

    asyncio.run(serve())


async def raw_trips_s(address: str, messages: list[bytes]) -> list[float]:
    async with grpc.aio.insecure_channel(address) as channel:
        call, times_s = channel.stream_stream(TRACK)(), []
        for message in messages:
            started = time.perf_counter()
            await call.write(message)
            await call.read()
            times_s.append(time.perf_counter() - started)
        await call.done_writing()
        await call.read()
    return times_s


async def round_trips(address: str, frames: list[BoxDetections]) -> None:
    encoder = FrameSetEncoder("bgr", "raw")
    requests = [pb.TrackRequest(open=pb.Open(stream="raw"))]
    requests += [encoder.encode(index + 1, found, index / FPS) for index, found in enumerate(frames)]
    messages = [request.SerializeToString() for request in requests]
    process = multiprocessing.get_context("spawn").Process(
        target=echo, args=[bare := free_address()], daemon=True
    )
    process.start()
    wait_for_port(bare)
    times_s = {"Bare echo": [], "Raw gRPC": [], "AsyncClient": [], "Client": []}
    for _ in range(3):
        times_s["Bare echo"] += await raw_trips_s(bare, messages)
        times_s["Raw gRPC"] += await raw_trips_s(address, messages)
        async with AsyncClient(address) as client, client.stream("async") as stream:
            for index, found in enumerate(frames):
                started = time.perf_counter()
                await stream.track(found, index / FPS)
                times_s["AsyncClient"].append(time.perf_counter() - started)
        with Client(address) as blocking, blocking.stream("blocking") as stream:
            for index, found in enumerate(frames):
                started = time.perf_counter()
                stream.track(found, index / FPS)
                times_s["Client"].append(time.perf_counter() - started)
    process.terminate()
    echo_s = np.median(times_s["Bare echo"])
    for name, each in times_s.items():
        print(f"{name}: {1e3 * np.median(each):.3f} ms, {np.median(each) / echo_s:.2f}× the echo")


async def load(address: str, frames: list[BoxDetections], streams: int) -> None:
    """Latency counts from when a frame was due, so falling behind shows."""
    latencies_s, start = [], time.monotonic() + 2

    async def camera(client: AsyncClient, number: int) -> None:
        async with client.stream(f"camera-{number}") as stream:
            for index, found in enumerate(frames):
                due = start + (index + number / streams) / FPS
                await asyncio.sleep(due - time.monotonic())
                await stream.track(found, index / FPS)
                latencies_s.append(time.monotonic() - due)
            await asyncio.sleep(0.5)

    gc.freeze()
    async with AsyncClient(address) as client:
        await asyncio.gather(*(camera(client, number) for number in range(streams)))
    print(
        "{} streams: median {:.1f} ms, p99 {:.1f} ms".format(
            streams, *1e3 * np.percentile(latencies_s, [50, 99])
        )
    )


def main(streams: int = 200, people: int = 50, seconds: float = 15) -> None:
    frames = [
        BoxDetections(frame.boxes, frame.scores)
        for frame, _ in Crowd(people, FPS).frames(TRIPS * 50 // people)
    ]
    with local_server("none") as server:
        asyncio.run(round_trips(server.address, frames))
        asyncio.run(load(server.address, frames[: round(seconds * FPS)], streams))


if __name__ == "__main__":
    typer.run(main)
