"""Prometheus metrics. Of the server as a whole: no label here holds anything that a client chose."""

import asyncio
import time
from collections import Counter as Tally
from importlib.metadata import version

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import STAGES, reason_name
from footfall_server.detection.devices import Device
from footfall_server.detection.models import Model
from footfall_server.detection.runtime import choose_device

BUCKETS_S = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
READY_DETECTIONS = "none"
RATE_WINDOW_S = 2.0


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)

        def gauge(name: str, text: str, *labels: str) -> Gauge:
            return Gauge(name, text, labels, namespace="footfall", registry=self.registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(name, text, labels, namespace="footfall", registry=self.registry)

        self.ready = gauge("ready", "1 while the server is warm, healthy and taking streams.")
        self.streams = gauge("streams", "Open streams.")
        self.watchers = gauge("watchers", "Subscribers to streams' results.")
        self.resumptions = counter("resumptions", "Streams that came with a checkpoint.", "outcome")
        self.tracks = gauge("tracks", "Tracks in the latest results of all open streams.")
        self.queue_depth = gauge("queue_depth", "Frame sets received and not yet answered.")
        self.received = counter("frame_sets_received", "Frame sets received: tracked + dropped + queued.")
        self.rejected = counter("detections_rejected", "Detections left out as NaN, reversed or empty.")
        self.missing = counter("frames_missing", "Views or tiles absent or unusable in tracked frame sets.")
        self.windows = counter("windows", "Windows of large frames that the detector looked at.")
        self._tracked = counter("frame_sets", "Frame sets tracked.", "model")
        self._rate = gauge(
            "frame_sets_per_second", f"Frame sets tracked, over {RATE_WINDOW_S:.0f} s.", "model"
        )
        self._models = gauge("model_info", "A loaded model.", "model", "kind", "device", "precision")
        self._drops = counter("drops", "Frame sets not tracked.", "reason")
        build = gauge(
            "build_info", "The server's version, and its ONNX Runtime: cpu or gpu.", "version", "runtime"
        )
        build.labels(version("footfall"), "cpu" if choose_device("auto") is Device.CPU else "gpu").set(1)
        for outcome in "resumed", "afresh":
            self.resumptions.labels(outcome)
        latency = Histogram(
            "footfall_latency_seconds",
            "Time of a tracked frame set in each stage; `total` runs from arrival to result.",
            ["stage"],
            buckets=BUCKETS_S,
            registry=self.registry,
        )
        self._stages = {stage: latency.labels(stage) for stage in STAGES}
        self._tracked_by: dict[str, Counter] = {}
        self._recent: Tally[str] = Tally()
        self._start_counting(READY_DETECTIONS)
        for reason in pb.DropReason.values()[1:]:
            self._drops.labels(reason_name(reason))

    def add_model(self, model: Model) -> None:
        self._models.labels(model.name, model.package.manifest.kind, model.device, model.precision).set(1)
        self._start_counting(model.name)

    def count_tracked(self, model: str, timings_s: dict[str, float]) -> None:
        self._tracked_by[model].inc()
        self._recent[model] += 1
        for stage, seconds in timings_s.items():
            self._stages[stage].observe(seconds)

    def count_drop(self, reason: str, count: int = 1) -> None:
        self._drops.labels(reason).inc(count)

    async def keep_rates(self) -> None:
        while True:
            started = time.monotonic()
            await asyncio.sleep(RATE_WINDOW_S)
            for model, count in self._recent.items():
                self._rate.labels(model).set(count / (time.monotonic() - started))
                self._recent[model] = 0

    def _start_counting(self, model: str) -> None:
        self._tracked_by[model] = self._tracked.labels(model)
        self._rate.labels(model)
