"""The one way in for truth, track and detection files."""

import csv
from pathlib import Path

import numpy as np

from footfall.errors import InputError
from footfall.files.annotations import read_annotations
from footfall.files.delimited import read_delimited
from footfall.files.grids import GRIDS
from footfall.files.jsonl import read_jsonl
from footfall.files.table import Table


def read_table(path: str | Path, *, grid: str | None = None) -> Table:
    """Read a file, or an `annotations_positions` folder, into rows in frame order.

    `grid` names the data set, among `GRIDS`, whose cells are counted by floor positions that state no unit.
    Boxes, positions and scores may hold NaN: whoever uses the table decides what that costs.
    """
    path = Path(path)
    if grid is not None and grid.lower() not in GRIDS:
        raise InputError(f"the grid {grid!r} is not one of {', '.join(GRIDS)}")
    cells = GRIDS[grid.lower()] if grid else None
    if path.is_dir():
        return read_annotations(path, cells)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(4096)
        if "\0" in start:
            raise InputError(f"{path} is not UTF-8 text: save it as CSV in UTF-8")
        lines = (start + file.read()).split("\n")
    if start.lstrip().startswith("{") or path.suffix.lower() == ".jsonl":
        return read_jsonl(path, lines).sorted()
    try:
        with np.errstate(all="ignore"):  # Boxes may hold infinities.
            return read_delimited(path, lines, cells).sorted()
    except csv.Error as error:
        raise InputError(f"{path} is not valid CSV: {error}") from None
