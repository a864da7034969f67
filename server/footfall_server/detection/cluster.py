"""Graphs run by Ray actors. An actor holds no stream's state, so a run that it loses goes to another."""

import logging
import os
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

os.environ.setdefault("RAY_AUTH_MODE", "token")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import numpy as np
import ray
from ray.exceptions import RayError, RayTaskError

from footfall.errors import DeviceError, FootfallError, UnavailableError
from footfall_server.detection.devices import Device
from footfall_server.detection.hosts import RUNS_ON_A_DEVICE, Feeds, Host
from footfall_server.detection.runtime import Graph, session_options

log = logging.getLogger(__name__)

START_S = 600.0
PATIENCE_S = 60.0
"""For one run, and for any worker to come back."""
RETRY_S = 1.0


class Worker:
    """The actor. It gets graphs as bytes, so the nodes need Footfall but no model files."""

    def __init__(self, device: Device, threads: int) -> None:
        self._device, self._threads = device, threads
        self._graphs: dict[str, Graph] = {}

    def load(self, key: str, data: bytes, image_shapes: Sequence[tuple[int, ...]]) -> tuple[dict, list]:
        options = session_options()
        options.intra_op_num_threads = min(self._threads, options.intra_op_num_threads)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, Path(key).name)).write_bytes(data)
            graph = self._graphs[key] = Graph(path, self._device, image_shapes=image_shapes, options=options)
        return graph.input_shapes, graph.output_names

    def run(self, key: str, feeds: Feeds) -> dict[str, np.ndarray] | None:
        """None from an actor that has restarted, and lost its graphs."""
        return self._graphs[key].run(feeds) if key in self._graphs else None


class Cluster(Host):
    """One worker for each GPU or, without GPUs, for each node that offers cores."""

    worker_class = Worker

    def __init__(
        self, address: str, device: Device, frame_batch: int | None = None, workers: int | None = None
    ) -> None:
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except Exception as error:  # Ray's errors here share no base class
            raise UnavailableError(f"cannot join the Ray cluster at {address}: {error}") from None
        resources = ray.cluster_resources()
        gpus, cores = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
        super().__init__(
            (Device.CUDA if gpus else Device.CPU) if device is Device.AUTO else device, frame_batch
        )
        on_gpus = self.device is not Device.CPU
        nodes = sum(node["Alive"] and "CPU" in node["Resources"] for node in ray.nodes())
        workers = workers or (gpus if on_gpus else nodes)
        if not 0 < workers <= (gpus if on_gpus else max(cores, 1) * 64):
            raise DeviceError(
                f"the Ray cluster has {gpus} GPUs and {cores} cores: too few to run on {self.device}"
            )
        actor: Any = ray.remote(self.worker_class)
        actor = actor.options(
            num_cpus=0 if on_gpus else 0.01,
            num_gpus=int(on_gpus),
            max_concurrency=RUNS_ON_A_DEVICE,
            max_restarts=-1,
            scheduling_strategy="SPREAD",
        )
        self._workers = [actor.remote(self.device, max(1, cores // workers)) for _ in range(workers)]
        self.runs_in_flight = RUNS_ON_A_DEVICE * workers
        log.info("joined Ray with %d workers on %s", workers, self.device)

    def load(self, path: Path, image_shapes: Sequence[tuple[int, ...]]) -> "RemoteGraph":
        return RemoteGraph(self._workers, path, image_shapes)


class RemoteGraph:
    def __init__(self, workers: list[Any], path: Path, image_shapes: Sequence[tuple[int, ...]]) -> None:
        self.path, self._workers, self._key = path, workers, str(path)
        self._loading = self._key, ray.put(path.read_bytes()), image_shapes
        self._warm_feeds: list[Feeds] = []
        try:
            loaded = ray.get([worker.load.remote(*self._loading) for worker in workers], timeout=START_S)
        except RayError as error:
            raise DeviceError(f"Ray's workers cannot load {path}: {getattr(error, 'cause', error)}") from None
        self.input_shapes, self.output_names = loaded[0]
        self._idle: SimpleQueue = SimpleQueue()
        for worker in workers * RUNS_ON_A_DEVICE:
            self._idle.put(worker)

    def warm_up(self, feeds: Feeds) -> None:
        self._warm_feeds.append(feeds)
        ray.get([worker.run.remote(self._key, feeds) for worker in self._workers], timeout=START_S)

    def run(self, feeds: Feeds) -> dict[str, np.ndarray]:
        while True:
            try:
                worker = self._idle.get(timeout=PATIENCE_S)
            except Empty:
                raise FootfallError(f"no Ray worker has been alive for {PATIENCE_S:.0f} s") from None
            try:
                found = ray.get(worker.run.remote(self._key, feeds), timeout=PATIENCE_S)
            except RayTaskError as error:
                self._idle.put(worker)
                raise FootfallError(str(error.cause)) from None
            except RayError:
                found = None
            if found is not None:
                self._idle.put(worker)
                return found
            log.warning("a Ray worker was lost, and its run goes to another")
            threading.Thread(target=self._bring_back, args=[worker], name="footfall-ray", daemon=True).start()

    def _bring_back(self, worker: Any) -> None:
        while True:
            with suppress(RayError):
                ray.get(worker.load.remote(*self._loading), timeout=START_S)
                for feeds in self._warm_feeds:
                    ray.get(worker.run.remote(self._key, feeds), timeout=START_S)
                self._idle.put(worker)
                return
            time.sleep(RETRY_S)
