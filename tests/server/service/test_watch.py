import asyncio

import numpy as np

from footfall import AsyncClient, FloorDetections
from tests.server.service.wire import eventually, metric
from tests.toys import picture


def test_watchers_get_what_the_streams_own_client_gets_across_its_reopenings(server, client):
    watched, own = client.watch("seen"), []
    for _ in range(2):
        with client.stream("seen") as stream:
            own += stream.track_all((picture((10 + step, 10)), step / 10) for step in range(3))
    for result in own:
        other = next(watched)
        assert (other.epoch, list(other.tracks), other.skipped) == (result.epoch, list(result.tracks), 0)
    watched.close()
    eventually(lambda: metric(server, "footfall_watchers") == 0)


def test_a_watcher_that_does_not_read_slows_nobody_and_learns_what_it_missed(client):
    crowd = FloorDetections(3.0 * np.indices((40, 50)).reshape(2, -1).T, np.full(2000, 0.9))
    watched = client.watch("busy")
    with client.stream("busy", reconnect_s=0) as stream:
        assert len(list(stream.track_all((crowd, step / 10) for step in range(400)))) == 400
    results = [next(watched)]
    while results[-1].sequence < 400:
        results.append(next(watched))
    watched.close()
    assert 0 < sum(result.skipped for result in results) == 400 - len(results)


def test_the_async_client_watches_too(server):
    async def run():
        async with AsyncClient(server.address) as client, client.stream("async") as stream:
            watched = client.watch("async")
            first = asyncio.ensure_future(anext(watched))
            for step in range(1000):
                await stream.track(picture((10, 10)), step / 10)
                if first.done():
                    await watched.aclose()
                    return first.result()
        return None

    assert asyncio.run(run()).tracks.ids.tolist() == [1]
