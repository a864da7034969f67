"""How often Chromium draws 5,000 moving tracks, and what a viewer's requests cost the stream."""

import http.client
import multiprocessing
import statistics
import time
from contextlib import contextmanager
from itertools import count

from benchmarks.trackers.crowd import Crowd
from benchmarks.viewer.browser import browser_page, frames_drawn
from footfall import BoxDetections, Client, local_server

PEOPLE, FPS, SECONDS = 5200, 15.0, 2.0
POLL_S = 0.06


def feed(address: str, pause_s: float, answered) -> None:
    frames = [BoxDetections(frame.boxes, frame.scores) for frame, _ in Crowd(PEOPLE, FPS).frames(60)]
    frames += frames[-2:0:-1]

    def frame_sets():
        started = time.monotonic()
        for index in count():
            time.sleep(max(0, started + index * pause_s - time.monotonic()))
            yield frames[index % len(frames)], index / FPS

    with Client(address) as client, client.stream(f"crowd-{pause_s}") as stream:
        for _ in stream.track_all(frame_sets()):
            answered.value += 1


@contextmanager
def feeding(address: str, pause_s: float):
    spawn = multiprocessing.get_context("spawn")
    answered = spawn.Value("i", 0)
    (process := spawn.Process(target=feed, args=[address, pause_s, answered], daemon=True)).start()
    while answered.value < 30:
        time.sleep(0.1)
    yield answered
    process.terminate()


def rate(answered, connection: http.client.HTTPConnection | None) -> float:
    """With the page's own requests but no browser, which belongs on another machine."""
    before, started = answered.value, time.monotonic()
    while time.monotonic() - started < SECONDS:
        due = time.monotonic() + POLL_S
        if connection:
            connection.request("GET", "/viewer/latest?stream=crowd-0")
            assert connection.getresponse().read()
        time.sleep(max(0, due - time.monotonic()))
    return (answered.value - before) / (time.monotonic() - started)


def main() -> None:
    with local_server("none") as server:
        with feeding(server.address, 1 / FPS), browser_page() as page:
            page.goto(f"http://{server.http_address}/")
            page.wait_for_timeout(2000)
            before = frames_drawn(page)
            page.wait_for_timeout(1000 * SECONDS)
            print(f"{page.inner_text('#people')} tracks, {(frames_drawn(page) - before) / SECONDS} draws/s")
        with feeding(server.address, 0) as answered:
            connection = http.client.HTTPConnection(server.http_address)
            pairs = [(rate(answered, None), rate(answered, connection)) for _ in range(12)]
    alone, watched = map(statistics.median, zip(*pairs, strict=True))
    print(f"{alone:.1f} frame sets a second, {watched:.1f} with a viewer: {1 - watched / alone:.1%} less")


if __name__ == "__main__":
    main()
