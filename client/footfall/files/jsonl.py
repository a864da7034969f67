"""Our JSON Lines format: one object a frame set, empty and dropped ones too."""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from footfall.errors import InputError
from footfall.files.columns import is_whole
from footfall.files.table import Table

VERSION = 1
# A person's key, the table's column, and the shape of one value.
_FIELDS: dict[str, tuple[str, tuple[int, ...] | None]] = {
    "id": ("ids", ()),
    "score": ("scores", ()),
    "box": ("boxes", (4,)),
    "position_m": ("positions_m", (2,)),
    "head": ("heads", (4,)),
    "embedding": ("embeddings", None),
}


def read_jsonl(path: Path, texts: list[str]) -> Table:
    frames, counts = [], []
    times_s: list[float | None] = []
    parts: dict[str, dict[int, np.ndarray]] = defaultdict(dict)
    rows = 0
    for number, text in enumerate(texts, 1):
        if not text.strip():
            continue
        try:
            frame, time_s, people = _frame_set(json.loads(text))
            if times_s and (time_s is None) != (times_s[0] is None):
                raise ValueError('"time_s" must be on every line or on none')
            for key, column in _columns(people).items():
                if column.shape[1:] != next(iter(parts[key].values()), column).shape[1:]:
                    raise ValueError(f"the {key} has another length than on the lines above")
                parts[key][rows] = column
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number} is not one whole JSON object: {error.msg}") from None
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        frames.append(frame)
        times_s.append(time_s)
        counts.append(len(people))
        rows += len(people)
    columns = {_FIELDS[key][0]: _joined(part, rows) for key, part in parts.items()}
    if "ids" in columns:
        if np.isnan(columns["ids"]).any():
            raise InputError(f"{path}: some people have an id and others have none")
        columns["ids"] = columns["ids"].astype(np.int64)
    return Table(
        np.repeat(np.array(frames, np.int64), counts),
        times_s=None if None in times_s else np.repeat(np.array(times_s, float), counts),
        listed_frames=np.unique(np.array(frames, np.int64)),
        **columns,
    )


def _frame_set(record: Any) -> tuple[int, float | None, list[dict]]:
    if not isinstance(record, dict):
        raise ValueError("each line must be a JSON object")
    if record.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise ValueError(f"format version {record['version']!r} is not {VERSION}; update Footfall")
    frame, people = record.get("frame"), record.get("tracks", record.get("detections"))
    if not isinstance(frame, int | float) or frame % 1 or abs(frame) >= 2**53:
        raise ValueError(f'"frame" is {json.dumps(frame)}, and must be a whole number')
    if not isinstance(people, list) or not all(isinstance(person, dict) for person in people):
        raise ValueError('"tracks" or "detections" must be a list of objects')
    time_s = record.get("time_s")
    if time_s is not None and not (isinstance(time_s, int | float) and math.isfinite(time_s)):
        raise ValueError(f'"time_s" is {json.dumps(time_s)}, and must be a number')
    return int(frame), time_s, people


def _columns(people: list[dict]) -> dict[str, np.ndarray]:
    columns = {}
    for key, (_, shape) in _FIELDS.items():
        given = [row for row, person in enumerate(people) if person.get(key) is not None]
        if not given:
            continue
        try:
            values = np.array([people[row][key] for row in given], float)
            columns[key] = np.full((len(people), *values.shape[1:]), np.nan)
            columns[key][given] = values.reshape(len(given), *((-1,) if shape is None else shape))
        except (ValueError, TypeError):
            wanted = "a number" if shape == () else f"a list of {shape[0] if shape else 'as many'} numbers"
            raise ValueError(f'each "{key}" must be {wanted}') from None
    if people and not columns.keys() & {"box", "position_m", "head"}:
        raise ValueError('people need a "box" or a "position_m"')
    if "id" in columns and not is_whole(columns["id"]).all():
        raise ValueError('each "id" must be a whole number')
    return columns


def _joined(parts: dict[int, np.ndarray], rows: int) -> np.ndarray:
    """One column from its parts by first row, with NaN between them."""
    column = np.full((rows, *next(iter(parts.values())).shape[1:]), np.nan)
    for start, part in parts.items():
        column[start : start + len(part)] = part
    return column
