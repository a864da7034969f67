"""What a file's columns mean: by their names or, without a header, by their number."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from footfall.errors import InputError
from footfall.files.table import Table

Columns = Mapping[str, np.ndarray]

_BOX = ("left", "top", "width", "height")
_POSITION = ("x_m", "y_m")
_MOT = ("frame", "id", *_BOX, "score")
_SHORTEST_BARE_EMBEDDING = 16
_SPELLINGS = {
    "frame": "frame frameid frameno framenumber framenum frameindex frameidx",
    "time_s": "times",
    "id": "id trackid trackerid personid objectid",
    "score": "score conf confidence",
    "class": "class classid",
    "visibility": "visibility vis",
    "left": "left bbleft bboxleft x1 xmin",
    "top": "top bbtop bboxtop y1 ymin",
    "right": "right x2 xmax",
    "bottom": "bottom y2 ymax",
    "width": "width bbwidth bboxwidth w",
    "height": "height bbheight bboxheight h",
    "x_m": "xm",
    "y_m": "ym",
    "x": "x",
    "y": "y",
}
_NAMES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_NAMES |= {f"head{s}": f"head_{name}" for s, name in _NAMES.items() if name in (*_BOX, "right", "bottom")}


def standard_name(heading: str) -> str | None:
    """Our name for a header's cell, whatever its case and punctuation. None for a column that is not read."""
    letters = re.sub(r"[\W_]", "", heading.lower())
    if embedding := re.fullmatch(r"(?:embedding|emb|e|feature|feat)(\d+)", letters):
        return f"embedding_{int(embedding[1])}"
    return _NAMES.get(letters)


def names_by_place(cells: np.ndarray) -> tuple[str, ...] | None:
    """The columns of a file without a header, or None when no known layout has that many."""
    count = cells.shape[1]
    if count == 3:
        return ("frame", "x", "y")
    if count == 4:
        has_ids = is_whole(cells[:, 1]).all() and ((cells[:, 3] < 0) | (cells[:, 3] > 1)).any()
        return ("frame", "id", "x", "y") if has_ids else ("frame", "x", "y", "score")
    if count == 11 and (cells[:, 3:7] == -1).all():  # TrackTacular's layout
        return ("sequence", *_MOT, "x", "y", "z")
    if not (6 <= count <= 10 or count >= 10 + _SHORTEST_BARE_EMBEDDING):
        return None
    # After the score, MOT15 has a floor position and later benchmarks have a class and a visibility.
    no_boxes = (cells[:, 4:6] == -1).all()
    on_floor = count >= 9 and (no_boxes or not is_whole(cells[:, 7]).all() or (cells[:, 8] > 1).any())
    rest = _POSITION if on_floor else ("class", "visibility")
    return (*_MOT, *rest, "z", *(f"embedding_{index}" for index in range(count - 10)))[:count]


def build_table(columns: Columns, place: Callable[[int], str]) -> Table:
    """A table from columns with standard names. `place` words where a row is, for messages."""
    if "left" not in columns and "width" in columns:
        columns = {{"x": "left", "y": "top"}.get(name, name): column for name, column in columns.items()}

    def whole(name: str) -> np.ndarray:
        if not (good := is_whole(columns[name])).all():
            row = int(good.argmin())
            found = "missing" if np.isnan(columns[name][row]) else f"{columns[name][row]:g}"
            raise InputError(f"{place(row)}: the {name} is {found}, and must be a whole number")
        return columns[name].astype(np.int64)

    def given(*names: str) -> bool:
        """MOTChallenge fills unused columns with -1."""
        if not all(name in columns for name in names):
            return False
        return not len(columns["frame"]) or any((columns[name] != -1).any() for name in names)

    def filled(name: str) -> bool:
        """A column left empty is not given either."""
        return given(name) and not (len(columns[name]) and np.isnan(columns[name]).all())

    def boxes(prefix: str) -> np.ndarray | None:
        for far in ("width", "height"), ("right", "bottom"):
            if given(*(names := [prefix + name for name in ("left", "top", *far)])):
                corners = np.column_stack([columns[name] for name in names])
                corners[(corners == -1).all(axis=1)] = np.nan
                if "width" in far:
                    corners[:, 2:] += corners[:, :2]
                return corners
        return None

    if filled("time_s") and not (timed := np.isfinite(columns["time_s"])).all():
        raise InputError(f"{place(int(timed.argmin()))}: the time_s is not a number")
    position = _POSITION if "x_m" in columns else ("x", "y")
    embedding = sorted((name for name in columns if "embedding" in name), key=lambda name: (len(name), name))
    return Table(
        whole("frame"),
        ids=whole("id") if filled("id") else None,
        scores=columns["score"].copy() if filled("score") else None,
        boxes=boxes(""),
        positions_m=np.column_stack([columns[name] for name in position]) if given(*position) else None,
        heads=boxes("head_"),
        embeddings=np.stack([columns[name] for name in embedding], 1, dtype=np.float32)
        if embedding
        else None,
        times_s=columns["time_s"].copy() if filled("time_s") else None,
        classes=whole("class") if filled("class") else None,
        visibilities=columns["visibility"].copy() if filled("visibility") else None,
    )


def is_whole(column: np.ndarray) -> np.ndarray:
    return (column == np.rint(column)) & (np.abs(column) < 2**53)
