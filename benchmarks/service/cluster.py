"""Tiles a second on a two-node Ray cluster on loopback. A fixed delay stands in for each worker's GPU."""

import asyncio
import os
import secrets
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import typer

from footfall import Client
from footfall_server.detection.catalog import find_package
from footfall_server.detection.devices import Device
from footfall_server.service.security import Security
from footfall_server.service.server import Server

DELAY_S = 0.1


@contextmanager
def two_nodes() -> Iterator[str]:
    """The cluster's address. Processes that are started meanwhile inherit its token."""
    settings = {
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
        "RAY_USAGE_STATS_ENABLED": "0",
    }
    # The last keeps Ray on loopback, and Ray reads it once, on import.
    assert "ray" not in sys.modules
    os.environ.update(settings, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(
                num_cpus=1,
                node_ip_address="127.0.0.1",
                include_dashboard=False,
                object_store_memory=200 << 20,
            )
        assert cluster.address.startswith("127.0.0.1:")
        yield cluster.address
    finally:
        cluster.shutdown()


def tiles_a_second(address: str, workers: int) -> float:
    import ray

    from footfall_server.detection import cluster

    class Delayed(cluster.Worker):
        def __init__(self, *arguments) -> None:
            super().__init__(*arguments)
            self._card, self._outputs = threading.Lock(), {}

        def run(self, key, feeds):
            shape = feeds["images"].shape
            if shape not in self._outputs:
                self._outputs[shape] = super().run(key, feeds)
            with self._card:
                time.sleep(DELAY_S)
            return self._outputs[shape]

    class DelayedCluster(cluster.Cluster):
        worker_class = Delayed

    def send(grpc_address: str) -> float:
        with Client(grpc_address) as client, client.stream("tiles") as stream:
            started = time.perf_counter()
            result = stream.track(np.zeros((1000 + 350 * workers, 6000, 3), np.uint8), 0)
            return result.windows / (time.perf_counter() - started)

    async def serve() -> float:
        server = Server(Security(), pictures=False, idle_s=300)
        async with server.listening("127.0.0.1:0", "127.0.0.1:0") as addresses:
            await server.warm_up(
                [find_package("crowd")], DelayedCluster(address, Device.CPU, workers=workers)
            )
            return await asyncio.to_thread(send, addresses.grpc)

    try:
        return asyncio.run(serve())
    finally:
        ray.shutdown()


def main() -> None:
    with two_nodes() as address:
        one, eight = (tiles_a_second(address, workers) for workers in (1, 8))
    print(f"At {DELAY_S} s a tile: 1 worker does {one:.1f} a second, 8 do {eight:.1f}: {eight / one:.2f}×")


if __name__ == "__main__":
    typer.run(main)
