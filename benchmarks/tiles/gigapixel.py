"""A simulated stream of 26,753×15,052 pixels and 4,000 people: its speed, the server's memory, and what it
costs a 1080p stream beside it. It needs no data, and runs on a GPU if there is one. Linux only."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, takewhile

import numpy as np
import typer

from benchmarks.service.process import status_mb
from footfall import Client, local_server
from footfall.images import Region, Size, encode_jpeg
from footfall_server.demo.footage import Simulated
from footfall_server.detection.devices import Device
from footfall_server.simulation import Scene, Shot, gigapixel_scene

FPS, SMALL_FPS = 2.0, 5.0


class Remembered:
    """A frame that keeps its cuts. A second pass asks for the same ones, and so times no rendering."""

    def __init__(self, shot: Shot) -> None:
        self.size, self._shot, self._cuts = shot.size, shot, {}

    def cut(self, region: Region, size: Size, /) -> np.ndarray:
        if (region, size) not in self._cuts:
            self._cuts[region, size] = self._shot.cut(region, size)
        return self._cuts[region, size]


def large_stream(client: Client, frames: list[Remembered]) -> list:
    with client.stream("large", channels="rgb") as stream:
        return [stream.track(frame, index / FPS) for index, frame in enumerate(frames)]


def latencies_ms(client: Client, jpeg: bytes, goes_on) -> str:
    times_ms = []
    with client.stream("small") as stream:
        for index in takewhile(goes_on, count()):
            started = time.perf_counter()
            stream.track(jpeg, index / SMALL_FPS)
            times_ms.append(1000 * (time.perf_counter() - started))
            time.sleep(max(0, started + 1 / SMALL_FPS - time.perf_counter()))
    return (
        "median {:.0f} ms, p99 {:.0f} ms".format(*np.percentile(times_ms, [50, 99]))
        + f", {len(times_ms)} frames"
    )


def main(length: int = 3, device: Device = Device.AUTO) -> None:
    frames = [Remembered(one.content) for one in Simulated(gigapixel_scene(seed=1), Scene.shot, FPS, length)]
    jpeg = encode_jpeg(frames[0].cut((10_000, 5_000, 17_680, 9_320), (1920, 1080)))
    with local_server("crowd", device=device) as server, Client(server.address) as client:
        print(f"On {client.models()[0].device}. 1080p alone: {latencies_ms(client, jpeg, lambda n: n < 100)}")
        large_stream(client, frames)
        first, *later = large_stream(client, frames)
        rate = 1 / np.mean([result.timings_s["total"] for result in later])
        print(f"First frame: {first.windows} windows in {first.timings_s['total']:.1f} s")
        print(
            f"Later: {later[-1].windows} windows, {len(later[-1].tracks)} tracks, {rate:.2f} frames a second"
        )
        with ThreadPoolExecutor(1) as pool:
            large = pool.submit(large_stream, client, frames)
            print(f"1080p beside it: {latencies_ms(client, jpeg, lambda _: not large.done())}")
            large.result()
        print(f"The server's peak memory: {status_mb(server.process.pid, 'VmHWM'):.0f} MB")


if __name__ == "__main__":
    typer.run(main)
