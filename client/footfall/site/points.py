"""A CSV file of pixels and the places on the floor that they show."""

import re
from pathlib import Path

import numpy as np

from footfall.errors import InputError
from footfall.files.cells import Lines, delimiter_of, holds_cells, numbers_of, split_line

MAX_POINTS = 1000
_COLUMNS = ("x_px", "y_px", "x_m", "y_m")
_OTHER_NAMES = {"u": "x_px", "v": "y_px", "u_px": "x_px", "v_px": "y_px"}


def read_points(path: Path) -> tuple[np.ndarray, np.ndarray, Lines]:
    """Pixels (n, 2), floor positions (n, 2), and the line that each came from."""
    texts = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    numbers = [n for n, text in enumerate(texts, 1) if holds_cells(text)]
    for at, number in enumerate(numbers):
        header = texts[number - 1]
        names = [
            "_".join(re.findall(r"[a-z0-9]+", name.lower()))
            for name in split_line(header, delimiter_of(header))
        ]
        names = [_OTHER_NAMES.get(name, name) for name in names]
        if all(names.count(column) == 1 for column in _COLUMNS):
            numbers = numbers[at + 1 :]
            break
    else:
        raise InputError(
            f"{path} needs to be UTF-8 text with a header that names {','.join(_COLUMNS)}, once each"
        )
    if not 4 <= len(numbers) <= MAX_POINTS:
        raise InputError(
            f"{path} has {len(numbers)} points; give 4 to {MAX_POINTS}, and 8 or more if you can"
        )
    rows = Lines(path, [texts[number - 1] for number in numbers], numbers)
    wanted = {index: name for index, name in enumerate(names) if name in (*_COLUMNS, "z_m")}
    cells = numbers_of(rows, delimiter_of(rows.texts[0]), wanted, width=len(names))
    if not (sound := (np.abs(cells) < 1e6).all(axis=1)).all():
        raise InputError(f"{rows.place(int(sound.argmin()))}: a value is missing, or far too large")
    columns = dict(zip(wanted.values(), cells.T, strict=True))
    if (raised := np.flatnonzero(columns.get("z_m", []))).size:
        raise InputError(f"{rows.place(raised[0])}: z_m is not 0, and every point must lie on the floor")
    table = np.column_stack([columns[name] for name in _COLUMNS])
    return table[:, :2], table[:, 2:], rows
