"""The `annotations_positions` folder of WildTrack, MultiviewX or Terrace: one JSON file a labelled frame."""

import json
from pathlib import Path

import numpy as np

from footfall.errors import InputError
from footfall.files.grids import GRIDS, Grid
from footfall.files.table import Table


def read_annotations(folder: Path, grid: Grid | None) -> Table:
    files = sorted((int(file.stem), file) for file in folder.glob("*.json") if file.stem.isdecimal())
    if not files:
        raise InputError(
            f"{folder} is a folder with no numbered .json files: name a file or annotations_positions"
        )
    grid = grid or _grid_of(folder)
    rows = [(frame, *person) for frame, file in files for person in _people(file)]
    frames, ids, positions = np.array(rows, np.int64).reshape(-1, 3).T
    return Table(
        frames,
        # Terrace numbers its people afresh as they come and go, so those numbers are not track IDs.
        ids=None if grid is GRIDS["terrace"] else ids,
        positions_m=grid.to_metres(np.column_stack([positions % grid.columns, positions // grid.columns])),
        listed_frames=np.unique([frame for frame, _ in files]),
    )


def _grid_of(folder: Path) -> Grid:
    for grid in GRIDS.values():
        if (folder.absolute().parent / "calibrations" / grid.calibration_file).exists():
            return grid
    raise InputError(
        f"{folder} has no known `calibrations` folder beside it, so its floor grid is unknown: "
        f"give --grid {'|'.join(GRIDS)}, or use a CSV file with the columns frame,id,x_m,y_m"
    )


def _people(file: Path) -> list[tuple[int, int]]:
    try:
        return [(int(one["personID"]), int(one["positionID"])) for one in json.loads(file.read_bytes())]
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(
            f"{file} is not a list of people with a personID and a positionID: {error}"
        ) from None
