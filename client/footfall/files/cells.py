"""Lines of text into an array of numbers."""

import csv
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from footfall.errors import InputError

_NO_VALUE = {"", "na", "n/a", "#n/a", "null", "none"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


@dataclass(frozen=True)
class Lines:
    """The lines that hold something, with their numbers in the file."""

    path: Path
    texts: list[str]
    numbers: Sequence[int]

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.numbers[row]}"


def holds_cells(text: str) -> bool:
    """False for a blank line or a comment."""
    text = text.lstrip(' \t,;"')
    return bool(text) and (text[0] != "#" or bool(_SPREADSHEET_ERROR.match(text)))


def delimiter_of(text: str) -> str:
    return next((mark for mark in ";\t|," if mark in text.strip()), " ")


def _split(text: str, delimiter: str) -> list[str]:
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])


def split_line(text: str, delimiter: str) -> list[str]:
    """A line's cells, without the empty ones at its end."""
    return _split(text.rstrip(delimiter + " "), delimiter)


def numbers_of(rows: Lines, delimiter: str, names: dict[int, str], width: int | None = None) -> np.ndarray:
    """The columns whose indices `names` has, out of the `width` that each row must have."""
    width = width or len(names)
    texts = rows.texts
    if delimiter != "," and not any("." in text for text in texts):
        texts = [text.replace(",", ".") for text in texts]
    # numpy's parser is several times faster than a loop, and takes nearly every file.
    parse = partial(np.loadtxt, comments=None, delimiter=delimiter.strip(" ") or None, ndmin=2)
    with suppress(ValueError):
        if texts and (cells := parse(texts)).shape[1] == width:
            return cells if len(names) == width else cells[:, list(names)]
    with suppress(ValueError):  # Empty cells, or columns of text.
        if delimiter != " " and {text.count(delimiter) for text in texts} == {width - 1}:
            return parse(_with_nan(texts, delimiter), usecols=list(names))
    return _numbers_by_cell(rows, delimiter, names, width)


def _with_nan(texts: list[str], delimiter: str) -> Iterator[str]:
    """The lines with `nan` in their empty cells."""
    gap, filled = 2 * delimiter, f"{delimiter}nan{delimiter}"
    for text in texts:
        if gap in text or text[-1] == delimiter:
            text = (text + delimiter).replace(gap, filled).replace(gap, filled)
        yield text


def _numbers_by_cell(rows: Lines, delimiter: str, names: dict[int, str], width: int) -> np.ndarray:
    """Takes untidy rows too, and says what is wrong with a row."""
    values = array("d")
    with_comma, with_point = None, False
    for row, text in enumerate(rows.texts):
        cells = _split(text, delimiter)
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
