"""The floor grids whose cells the multi-view data sets, and the code published for them, count in."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Grid:
    origin_m: tuple[float, float]
    """Where cell (0, 0) stands."""
    cell_m: float
    columns: int
    calibration_file: str
    """The file, under the data set's `calibrations`, that tells it from the others."""

    def to_metres(self, cells: np.ndarray) -> np.ndarray:
        return cells * self.cell_m + self.origin_m


GRIDS = {
    "wildtrack": Grid((-3.0, -9.0), 0.025, 480, "extrinsic/extr_CVLab1.xml"),
    "multiviewx": Grid((0.0, 0.0), 0.025, 1000, "extrinsic/extr_Camera6.xml"),
    "terrace": Grid((-0.375, -1.375), 0.25, 30, "terrace-tsai-c0.xml"),
}
