"""A simulated plaza through nginx, while its server is killed with SIGKILL at random moments."""

import logging
import random
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count, pairwise, takewhile
from pathlib import Path

import typer

from benchmarks.service.fleet import Fleet
from footfall import Client
from footfall_server.demo.footage import record
from footfall_server.simulation import PLAZA_FPS, plaza_scene


def _kill_often(fleet: Fleet, kills: int) -> None:
    moments = random.Random(0)
    for _ in range(kills):
        time.sleep(moments.uniform(0.2, 1.0))
        fleet.start(fleet.kill_holder())


def main(kills: int = 20) -> None:
    logging.getLogger("footfall").setLevel(logging.ERROR)
    clip = [capture.content for capture in record(plaza_scene(1), 100, PLAZA_FPS)[0]]
    clip += clip[-2:0:-1]  # There and back, so that it can repeat without a jump.

    def frame_sets(killing: Future | None, pause_s: float = 0):
        for index in takewhile(lambda _: not (killing and killing.done()), count()):
            yield clip[index % len(clip)], index / PLAZA_FPS
            time.sleep(pause_s)

    with ExitStack() as stack:
        fleet = Fleet(stack, "plaza", Path(stack.enter_context(tempfile.TemporaryDirectory())))
        client, pool = stack.enter_context(Client(fleet.address)), stack.enter_context(ThreadPoolExecutor(1))
        with client.stream("replay") as stream:
            disturbed = list(
                stream.track_all(frame_sets(killing := pool.submit(_kill_often, fleet, kills), 0.02))
            )
        killing.result()
        with client.stream("calm") as stream:
            calm = zip(disturbed, stream.track_all(frame_sets(None)), strict=False)
            equal = sum(list(one.tracks) == list(other.tracks) and not one.drop for one, other in calm)
        once = [result.sequence for result in disturbed] == list(range(1, len(disturbed) + 1))
        print(f"Replay, {kills} kills: {equal} of {len(disturbed)} results equal an undisturbed run's")
        print(f"Each answered once, in order: {once}. Epochs: {len({result.epoch for result in disturbed})}")

        with client.stream("live", mode="live") as stream:
            results = stream.track_all(
                frame_sets(killing := pool.submit(_kill_often, fleet, kills), 1 / PLAZA_FPS)
            )
            arrivals = [(time.monotonic(), result) for result in results if not result.drop]
        killing.result()
        wait_s = max(after[0] - before[0] for before, after in pairwise(arrivals))
        print(f"Live, {kills} kills: the longest wait for a result was {wait_s:.2f} s")
        with client.stream("calm") as stream:
            equal = sum(
                list(one.tracks)
                == list(stream.track(clip[(one.sequence - 1) % len(clip)], one.time_s).tracks)
                for _, one in arrivals
            )
        print(f"{equal} of {len(arrivals)} results equal those of the same frames, undisturbed")


if __name__ == "__main__":
    typer.run(main)
