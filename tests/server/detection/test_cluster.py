import os
import signal

import numpy as np

from benchmarks.service.cluster import two_nodes
from footfall import Client, local_server


def large_frame(step):
    image = np.zeros((1800, 3000, 3), np.uint8)
    image[500:600, 300 + 20 * step : 340 + 20 * step, 2] = 255
    image[1200:1260, 2000 - 10 * step : 2025 - 10 * step, 1] = 255
    return image


def test_tracks_equal_a_local_runs_even_when_a_worker_is_killed(client, toy_models):
    def tracks(some_client, at_third=lambda: None):
        with some_client.stream("large", model="blocks") as stream:
            results = []
            for result in stream.track_all((large_frame(step), step / 2) for step in range(8)):
                results.append(list(result.tracks))
                if len(results) == 3:
                    at_third()
        return results

    with (
        two_nodes() as address,
        local_server(toy_models / "blocks", options=[f"--ray={address}"]) as server,
        Client(server.address) as remote,
    ):
        import ray

        with ray.init(address):
            workers = list(ray._private.state.actors().values())
        assert len({worker["Address"]["NodeID"] for worker in workers}) == 2
        spread = tracks(remote, lambda: os.kill(workers[0]["Pid"], signal.SIGKILL))
    assert spread == tracks(client)
    assert [len(one) for one in spread] == [2] * 8
