"""Streams open, vanish and send bad input for a long time, beside one that behaves."""

import logging
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from itertools import count, takewhile

import grpc
import numpy as np
import typer

from benchmarks.report import print_header, print_row
from benchmarks.service.process import open_files, scraped, status, status_mb
from footfall import BoxDetections, Client, local_server
from footfall.errors import FootfallError
from footfall.site import Layout, Line
from footfall.v1 import tracker_pb2 as pb
from footfall.v1.tracker_pb2_grpc import TrackerServiceStub
from footfall_server.demo.footage import record
from footfall_server.simulation import plaza_scene, plaza_site

LINES = Layout(lines=[Line(name="door", points_px=[(0, 0), (90, 90)])])


def misbehave(address: str, jpegs: dict[str, bytes], stop: threading.Event, done: Counter) -> None:
    chance, jpeg = random.Random(0), jpegs["southwest"]
    payloads = (
        jpeg,
        jpeg[:999],
        b"junk",
        jpegs,
        {"nowhere": jpeg},
        BoxDetections([[0, 0, np.nan, 5], [1, 2, 30, 90]], [0.9, 0.9]),
    )
    settings = (
        {"model": "plaza"},
        {"model": "crowd", "site": LINES},
        {"model": "crowd", "site": plaza_site()},
        {"model": "?"},
    )
    while not stop.wait(0.15):
        name, kind = (
            f"visitor-{done.total()}",
            chance.choice(["leaves", "vanishes", "watches", "half a frame"]),
        )
        done[kind] += 1
        with suppress(FootfallError), Client(address) as client:
            if kind == "watches":
                client.watch("steady").close()
            elif kind == "half a frame":
                part = pb.FrameSet(sequence=1, more=True, frames=[pb.Frame(data=jpeg)])
                with grpc.insecure_channel(address) as channel:
                    requests = [pb.TrackRequest(open=pb.Open(stream=name)), pb.TrackRequest(frame_set=part)]
                    next(TrackerServiceStub(channel).Track(iter(requests)))
            else:
                stream = client.stream(
                    name, mode=chance.choice(["live", "replay"]), **chance.choice(settings)
                )
                results = stream.track_all(
                    (chance.choice(payloads), step + chance.choice([0, 0, -9])) for step in range(3)
                )
                next(results)
                results.close()
                if kind == "leaves":
                    stream.close()


def main(minutes: float = 20) -> None:
    logging.getLogger("footfall").setLevel(logging.ERROR)
    clip = [capture.content for capture in record(plaza_scene(1), 60, 2.0)[0]]
    clip += clip[-2:0:-1]
    stop, done, results = threading.Event(), Counter(), []

    def steady(client: Client, goes_on, pause_s: float) -> list:
        tracks = []
        with client.stream("steady", model="plaza") as stream:
            for index in takewhile(goes_on, count()):
                tracks.append(hash(repr(list(stream.track(clip[index % len(clip)], index / 2).tracks))))
                time.sleep(pause_s)
        return tracks

    with local_server("plaza", "crowd") as server, Client(server.address) as client:
        threads = [
            threading.Thread(target=misbehave, args=[server.address, clip[0], stop, done]),
            threading.Thread(target=lambda: results.extend(steady(client, lambda _: not stop.is_set(), 0.5))),
        ]
        for thread in threads:
            thread.start()
        print_header("Minute", "Visitors", "Memory, MB", "Threads", "Open files", "Series")
        for tenth in range(1, 11):
            time.sleep(6 * minutes)
            pid = server.process.pid
            figures = f"{status_mb(pid):.0f}", status(pid, "Threads"), open_files(pid), len(scraped(server))
            print_row(f"{tenth * minutes / 10:g}", done.total(), *figures)
        stop.set()
        for thread in threads:
            thread.join()
        alone = steady(client, lambda index: index < len(results), 0)
        print(f"The steady stream's {len(results)} results equal those of a run alone: {results == alone}")
        print(f"Visitors: {dict(done)}. Streams left open: {len(client.streams())}")


if __name__ == "__main__":
    typer.run(main)
