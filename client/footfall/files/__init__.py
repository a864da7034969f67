"""Truth, track and detection files."""

from footfall.files.grids import GRIDS, Grid
from footfall.files.reader import read_table
from footfall.files.table import Table

__all__ = ["GRIDS", "Grid", "Table", "read_table"]
