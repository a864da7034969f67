"""Truth, track and detection files."""

from footfall.files.grids import GRIDS, Grid
from footfall.files.reader import read_table
from footfall.files.table import Table
from footfall.files.writer import Writer, open_counts, open_writer

__all__ = ["GRIDS", "Grid", "Table", "Writer", "open_counts", "open_writer", "read_table"]
