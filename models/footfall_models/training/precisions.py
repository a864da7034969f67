"""Which of a model's graphs go into its package."""

from collections.abc import Mapping
from pathlib import Path

from footfall.progress import console
from footfall_server.detection.devices import Device
from footfall_server.detection.package import GRAPH_FILES, Precision
from footfall_server.detection.runtime import Graph

MAX_MODA_LOSS = 0.5
PEOPLE_TO_COMPARE = 1000
"""Among fewer, one or two detections at the threshold would decide whether a precision is kept."""


def load_graph(folder: Path, precision: Precision) -> Graph:
    return Graph(folder / GRAPH_FILES[precision], Device.CPU if precision == "int8" else Device.AUTO)


def keep_accurate(moda: Mapping[Precision, float], scratch: Path, out: Path) -> tuple[Precision, ...]:
    """Move to `out` the graphs that are all but as good as fp32's."""
    kept = []
    for precision, value in moda.items():
        if (loss := moda["fp32"] - value) <= MAX_MODA_LOSS:
            kept.append(precision)
            (scratch / GRAPH_FILES[precision]).replace(out / GRAPH_FILES[precision])
        else:
            console.print(f"Leaving out {precision}: it loses {loss:.1f} MODA.")
    return tuple(kept)


def losses(moda: Mapping[Precision, float]) -> dict[str, float]:
    """For the manifest."""
    return {f"moda_lost_in_{name}": moda["fp32"] - value for name, value in moda.items() if name != "fp32"}
