"""The metrics of each open stream's cameras, zones and lines. They are read on a scrape and end with it."""

from collections.abc import Collection, Iterator
from itertools import islice

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from footfall_server.service.limits import MAX_STREAM_SERIES
from footfall_server.service.stream import Stream

_FAMILIES: dict[str, tuple] = {
    "camera_last_frame_timestamp_seconds": (GaugeMetricFamily, "Arrival of its last usable frame.", "camera"),
    "camera_disagreement_meters": (
        GaugeMetricFamily,
        "From where the other cameras put its people.",
        "camera",
    ),
    "camera_suspect": (GaugeMetricFamily, "1 if it seems to have been knocked.", "camera"),
    "zone_occupancy": (GaugeMetricFamily, "People in it.", "zone"),
    "zone_entries": (CounterMetricFamily, "In the stream's epoch.", "zone"),
    "zone_exits": (CounterMetricFamily, "In the stream's epoch.", "zone"),
    "zone_dwell_seconds": (CounterMetricFamily, "Spent in it by those who have left.", "zone"),
    "line_crossings": (CounterMetricFamily, "In the stream's epoch.", "line", "direction"),
}

Sample = tuple[str, list[str], float]


def _samples(stream: Stream) -> Iterator[Sample]:
    name = stream.status.name
    for camera, time_s in stream.heard_at.items():
        yield "camera_last_frame_timestamp_seconds", [name, camera], time_s
    if not stream.latest:
        return
    result = stream.latest.result
    for camera, metres in result.disagreements_m.items():
        yield "camera_disagreement_meters", [name, camera], metres
        yield "camera_suspect", [name, camera], camera in result.suspect_cameras
    for zone in result.zones:
        yield "zone_occupancy", [name, zone.name], len(zone.ids)
        yield "zone_entries", [name, zone.name], zone.entries
        yield "zone_exits", [name, zone.name], zone.exits
        yield "zone_dwell_seconds", [name, zone.name], zone.total_dwell_s
    for line in result.lines:
        yield "line_crossings", [name, line.name, "forward"], line.forward
        yield "line_crossings", [name, line.name, "backward"], line.backward


class StreamMetrics(Collector):
    def __init__(self, streams: Collection[Stream]) -> None:
        self._streams = streams

    def collect(self) -> Iterator[Metric]:
        families = {
            name: kind(f"footfall_{name}", text, labels=["stream", *labels])
            for name, (kind, text, *labels) in _FAMILIES.items()
        }
        samples = (sample for stream in list(self._streams) for sample in _samples(stream))
        for name, labels, value in islice(samples, MAX_STREAM_SERIES):
            families[name].add_metric(labels, value)
        yield from families.values()
        text = f"1 while series of streams are left out, past the limit of {MAX_STREAM_SERIES:,}."
        yield GaugeMetricFamily("footfall_stream_series_cut", text, value=next(samples, None) is not None)
