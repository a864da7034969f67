"""Where graphs run: in this process, or on a cluster."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from footfall_server.detection.devices import Device
from footfall_server.detection.runtime import Graph, choose_device

# With two runs of a model in flight, one fills the other's serial stretches and its copies to a GPU.
RUNS_ON_A_DEVICE = 2
GPU_FRAME_BATCH = 4

Feeds = Mapping[str, np.ndarray]


class Runnable(Protocol):
    path: Path
    input_shapes: dict[str, list]
    output_names: list[str]

    def run(self, feeds: Feeds) -> dict[str, np.ndarray]: ...

    def warm_up(self, feeds: Feeds) -> None: ...


class Host:
    """This process."""

    runs_in_flight = RUNS_ON_A_DEVICE

    def __init__(self, device: Device, frame_batch: int | None = None) -> None:
        self.device = device
        self.frame_batch = frame_batch or (1 if device is Device.CPU else GPU_FRAME_BATCH)

    def load(self, path: Path, image_shapes: Sequence[tuple[int, ...]]) -> Runnable:
        return Graph(path, self.device, image_shapes=image_shapes)


Place = Host | Device | str


def host_of(place: Place) -> Host:
    return place if isinstance(place, Host) else Host(choose_device(place))
