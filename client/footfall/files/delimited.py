"""Rows of numbers between commas, semicolons, tabs or spaces, with or without a header."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from footfall.errors import InputError
from footfall.files.cells import Lines, delimiter_of, holds_cells, numbers_of, split_line
from footfall.files.columns import Columns, build_table, names_by_place, standard_name
from footfall.files.grids import GRIDS, Grid
from footfall.files.table import Table

_STARTS_WITH_NUMBER = re.compile(r"""[\s,;"]*[-+]?\d[\d.eE+]*"?(?:\s*[,;|]|\s+[-+\d]|\s*$)""")
_HEADER = "a header such as frame,id,left,top,width,height,score or frame,id,x_m,y_m"
_WIDEST_BARE_FLOOR_M = 250


def read_delimited(path: Path, texts: list[str], grid: Grid | None) -> Table:
    header, rows = _split_header(path, texts)
    if header is not None:
        return _read_named(header, rows, grid)
    if not rows.texts:
        return Table(np.empty(0, np.int64))
    delimiter = delimiter_of(rows.texts[0])
    first_row = split_line(rows.texts[0], delimiter)
    cells = numbers_of(rows, delimiter, {index: f"column {index + 1}" for index in range(len(first_row))})
    if (names := names_by_place(cells)) is None:
        raise InputError(f"{rows.place(0)}: no known layout has {len(first_row)} columns; add {_HEADER}")
    return _table(dict(zip(names, cells.T, strict=True)), rows, grid)


def _split_header(path: Path, texts: list[str]) -> tuple[str | None, Lines]:
    """The header, if there is one, and the rows: all but titles, comments and blank lines."""
    header, start = None, 0
    while start < len(texts) and not _STARTS_WITH_NUMBER.match(text := texts[start]):
        start += 1
        headings = [heading for heading in split_line(text, delimiter_of(text)) if heading]
        names = [name for name in map(standard_name, headings) if name]
        if "frame" in names and len(names) >= 3:
            header = text
            break
        is_prose = delimiter_of(text) == " " and not names and sum(h[-1].isdigit() for h in headings) < 3
        if len(headings) >= 3 and not is_prose and holds_cells(text):
            header = text  # Unless a better one follows, it is refused for the columns that it lacks.
    if header is None and start == len(texts) and any(map(holds_cells, texts)):
        raise InputError(f"{path} has no rows of numbers: it is not a truth, track or detection file")
    numbers = [
        number
        for number, text in enumerate(texts[start:], start + 1)
        if text[:1].isdigit() or (holds_cells(text) and text != header)
    ]
    if header is None and numbers and re.match(r"0\W1\W2\W3\W4\W5\b", texts[numbers[0] - 1]):
        del numbers[0]  # pandas heads columns that have no names with their numbers.
    return header, Lines(path, [texts[number - 1] for number in numbers], numbers)


def _read_named(header: str, rows: Lines, grid: Grid | None) -> Table:
    headings = split_line(header.lstrip("# "), delimiter_of(header))
    names = {index: name for index, name in enumerate(map(standard_name, headings)) if name}
    found = list(names.values())
    if "frame" not in found:
        raise InputError(f"{rows.path}: the header {header[:80]!r} has no frame column; use {_HEADER}")
    if len(set(found)) < len(found):
        raise InputError(f"{rows.path}: the header has two columns for the {max(found, key=found.count)}")
    delimiter = delimiter_of(rows.texts[0] if rows.texts else header)
    cells = numbers_of(rows, delimiter, names, width=len(headings))
    return _table(dict(zip(found, cells.T, strict=True)), rows, grid)


def _table(columns: Columns, rows: Lines, grid: Grid | None) -> Table:
    table = build_table(columns, rows.place)
    for boxes in table.boxes, table.heads:
        if boxes is not None:
            _check_pixels(boxes, rows)
            return table
    if table.positions_m is None:
        raise InputError(f"{rows.path} lacks some column of a box or a floor position; use {_HEADER}")
    if "x_m" in columns:
        return table
    if grid:
        return replace(table, positions_m=grid.to_metres(table.positions_m))
    finite = table.positions_m[np.isfinite(table.positions_m)]
    if (farthest := np.abs(finite).max(initial=0)) > _WIDEST_BARE_FLOOR_M:
        raise InputError(
            f"{rows.path} gives no unit, and its positions reach {farthest:.0f}. If they count a data set's "
            f"cells, give --grid {'|'.join(GRIDS)}; if they are metres, name them x_m and y_m in a header"
        )
    return table


def _check_pixels(boxes: np.ndarray, rows: Lines) -> None:
    """Refuse two things that read as numbers but are not pixels."""
    heights = boxes[:, 3] - boxes[:, 1]
    if (heights > 0).any() and not (heights >= 1).any():
        raise InputError(f"{rows.path}: no box is a pixel tall; give boxes in pixels, under {_HEADER}")
    # Among whole numbers below 1000, a few such as 1.261 or 1,261 have thousands separators.
    corners = boxes[:, :2]
    marked = (corners > np.floor(corners)) | (corners >= 1000)
    if marked.any() and not marked.all() and ((corners[marked] >= 1) & (corners[marked] < 100)).all():
        row = int(marked.any(axis=1).argmax())
        value = f"{corners[marked][0]:.3f}"
        if value in rows.texts[row].replace(",", ".") and re.search(r'[;\t"]', rows.texts[row]):
            raise InputError(
                f"{rows.place(row)}: {value} may mean {value.replace('.', '')}; "
                "save the file without thousands separators"
            )
