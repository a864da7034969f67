"""Live mode at three times what the detector can take. Latency runs from capture to the result in hand."""

import time
from collections import Counter

import numpy as np
import typer

from benchmarks.service.process import scraped, status_mb
from footfall import Client, local_server
from footfall.local import GENERAL_DETECTOR
from footfall_server.simulation import plaza_scene

OVERLOAD = 3


def main(model: str = typer.Argument(GENERAL_DETECTOR), seconds: float = 30) -> None:
    with local_server(model) as server, Client(server.address) as client:
        jpegs = plaza_scene(1).jpegs()
        with client.stream("probe") as stream:
            frames = jpegs if stream.cameras else jpegs["southwest"]
            frame_s = np.median([stream.track(frames, step).timings_s["detect"] for step in range(12)])
        sent = round(seconds * OVERLOAD / frame_s)

        def camera():
            started = time.monotonic()
            for index in range(sent):
                time.sleep(max(0, started + index * frame_s / OVERLOAD - time.monotonic()))
                yield frames, time.monotonic()

        latencies_s, drops, memory_mb = [], Counter(), []
        with client.stream("live", mode="live") as stream:
            for result in stream.track_all(camera()):
                if result.drop:
                    drops[result.drop.reason] += 1
                else:
                    latencies_s.append(time.monotonic() - result.time_s)
                if result.sequence % (sent // 5) == 0:
                    memory_mb.append(f"{status_mb(server.process.pid):.0f}")
        counted = scraped(server)["footfall_drops_total", ("reason", "overload")]
    median_ms, p99_ms = 1000 * np.percentile(latencies_s, [50, 99])
    print(f"Frame time {1000 * frame_s:.0f} ms. Latency: median {median_ms:.0f} ms, p99 {p99_ms:.0f} ms")
    print(f"Three frame times and 50 ms are {3000 * frame_s + 50:.0f} ms")
    print(f"Sent {sent}, tracked {len(latencies_s)}, dropped {dict(drops)}; the metric counts {counted:.0f}")
    print(f"The server's memory at each fifth: {', '.join(memory_mb)} MB")


if __name__ == "__main__":
    typer.run(main)
