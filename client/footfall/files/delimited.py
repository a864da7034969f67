"""Rows of numbers between commas, semicolons, tabs or spaces, with or without a header."""

import csv
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from footfall.errors import InputError
from footfall.files.columns import build_table, names_by_place, standard_name
from footfall.files.grids import GRIDS, Grid
from footfall.files.table import Table

_STARTS_WITH_NUMBER = re.compile(r"""[\s,;"]*[-+]?\d[\d.eE+]*"?(?:\s*[,;|]|\s+[-+\d]|\s*$)""")
_NO_VALUE = {"", "na", "n/a", "#n/a", "null", "none"}
_HEADER = "a header such as frame,id,left,top,width,height,score or frame,id,x_m,y_m"
_WIDEST_BARE_FLOOR_M = 250


@dataclass(frozen=True)
class _Lines:
    """The lines that hold something, with their numbers in the file."""

    path: Path
    texts: list[str]
    numbers: Sequence[int]

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.numbers[row]}"


def read_delimited(path: Path, texts: list[str], grid: Grid | None) -> Table:
    header, rows = _split_header(path, texts)
    if header is not None:
        return _read_named(header, rows, grid)
    if not rows.texts:
        return Table(np.empty(0, np.int64))
    delimiter = _delimiter(rows.texts[0])
    first_row = _headings(rows.texts[0], delimiter)
    cells = _numbers(rows, delimiter, {index: f"column {index + 1}" for index in range(len(first_row))})
    if (names := names_by_place(cells)) is None:
        raise InputError(f"{rows.place(0)}: no known layout has {len(first_row)} columns; add {_HEADER}")
    return _table(dict(zip(names, cells.T, strict=True)), rows, grid)


def _split_header(path: Path, texts: list[str]) -> tuple[str | None, _Lines]:
    """The header, if there is one, and the rows: all but titles, comments and blank lines."""
    header, start = None, 0
    while start < len(texts) and not _STARTS_WITH_NUMBER.match(text := texts[start]):
        start += 1
        headings = [heading for heading in _headings(text, _delimiter(text)) if heading]
        names = [name for name in map(standard_name, headings) if name]
        if "frame" in names and len(names) >= 3:
            header = text
            break
        if len(headings) >= 3 and (names or _delimiter(text) != " ") and "#" not in text[:1]:
            header = text  # Unless a better one follows, it is refused for the columns that it lacks.
    if header is None and start == len(texts) and any(text.strip() and text[0] != "#" for text in texts):
        raise InputError(f"{path} has no rows of numbers: it is not a truth, track or detection file")
    numbers = [
        number
        for number, text in enumerate(texts[start:], start + 1)
        if text.lstrip(' \t,;"')[:1] not in "#" and text != header
    ]
    return header, _Lines(path, [texts[number - 1] for number in numbers], numbers)


def _read_named(header: str, rows: _Lines, grid: Grid | None) -> Table:
    headings = _headings(header.lstrip("# "), _delimiter(header))
    names = {index: name for index, name in enumerate(map(standard_name, headings)) if name}
    found = list(names.values())
    if "frame" not in found:
        raise InputError(f"{rows.path}: the header {header[:80]!r} has no frame column; use {_HEADER}")
    if len(set(found)) < len(found):
        raise InputError(f"{rows.path}: the header has two columns for the {max(found, key=found.count)}")
    delimiter = _delimiter(rows.texts[0] if rows.texts else header)
    cells = _numbers(rows, delimiter, names, width=len(headings))
    return _table(dict(zip(found, cells.T, strict=True)), rows, grid)


def _table(columns: dict[str, np.ndarray], rows: _Lines, grid: Grid | None) -> Table:
    table = build_table(columns, rows.place)
    if table.boxes is not None or table.heads is not None:
        return table
    if table.positions_m is None:
        raise InputError(f"{rows.path} has neither whole boxes nor floor positions; use {_HEADER}")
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


def _delimiter(text: str) -> str:
    return next((mark for mark in ";\t|," if mark in text.strip()), " ")


def _split(texts: Sequence[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(texts, delimiter=delimiter, skipinitialspace=True)


def _headings(text: str, delimiter: str) -> list[str]:
    """A line's cells, without the empty ones at its end."""
    return next(_split([text.rstrip(delimiter + " ")], delimiter), [])


def _numbers(rows: _Lines, delimiter: str, names: dict[int, str], width: int | None = None) -> np.ndarray:
    """The columns whose indices `names` has, out of the `width` that each row must have."""
    width = width or len(names)
    texts = rows.texts
    if delimiter != "," and not any("." in text for text in texts):
        texts = [text.replace(",", ".") for text in texts]
    if texts:
        # numpy's parser is several times faster, and takes any file of plain numbers.
        with suppress(ValueError):
            cells = np.loadtxt(texts, delimiter=delimiter.strip(" ") or None, comments=None, ndmin=2)
            if cells.shape[1] == width:
                return cells if width == len(names) else cells[:, list(names)]
    return _numbers_by_cell(rows, delimiter, names, width)


def _numbers_by_cell(rows: _Lines, delimiter: str, names: dict[int, str], width: int) -> np.ndarray:
    """Takes quotes, empty cells and columns of text too, and says what is wrong with a row."""
    values = array("d")
    with_comma, with_point = None, False
    for row, cells in enumerate(_split(rows.texts, delimiter)):
        if len(cells) < width or "".join(cells[width:]).strip():
            raise InputError(f"{rows.place(row)}: {len(cells)} columns, where the file starts with {width}")
        picked = [cells[index] or "nan" for index in names]
        joined = "".join(picked)
        with_point = with_point or "." in joined
        if "," in joined:
            with_comma = with_comma or (rows.place(row), next(cell for cell in picked if "," in cell))
            picked = [cell.replace(",", ".") for cell in picked]
        if with_comma and with_point:
            raise InputError(
                f"{with_comma[0]}: {with_comma[1]!r} has a comma, but the file also has numbers with points; "
                "save it with one decimal mark and no thousands separators"
            )
        try:
            values.extend(list(map(float, picked)))
        except ValueError:
            values.extend(map(_number, picked, names.values(), [rows.place(row)] * len(names)))
    return np.frombuffer(values).reshape(-1, len(names))


def _number(cell: str, name: str, place: str) -> float:
    word = cell.strip().lower()
    if name == "class" and word in {"person", "pedestrian"}:
        return 1
    try:
        return np.nan if word in _NO_VALUE else float(cell)
    except ValueError:
        raise InputError(f"{place}: {name} is {cell[:40]!r}, which is not a number") from None
