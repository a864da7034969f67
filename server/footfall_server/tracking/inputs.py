"""Checks of the caller's arrays. Each returns a fresh array of the type that the kernels are built for."""

import math

import numpy as np
from numpy.typing import ArrayLike

from footfall.errors import InputError
from footfall_server.tracking.store import NONE


def _numbers(name: str, values: ArrayLike, dtype: type) -> np.ndarray:
    try:
        return np.array(values, dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from error


def table(name: str, values: ArrayLike, columns: int) -> np.ndarray:
    array = _numbers(name, values, np.float64)
    if array.ndim == 2 and array.shape[1] == columns:
        return array
    if array.shape[:1] == (0,):
        return np.empty((0, columns))
    raise InputError(f"{name} must have the shape (n, {columns}), not {array.shape}")


def column(name: str, values: ArrayLike, rows: int) -> np.ndarray:
    array = _numbers(name, values, np.float64)
    if array.shape != (rows,):
        raise InputError(f"{name} must have the shape ({rows},), one for each detection, not {array.shape}")
    return array


def embedding_table(values: ArrayLike, rows: int, width: int) -> np.ndarray:
    """`width` is that of earlier embeddings, or 0 if there were none."""
    array = _numbers("embeddings", values, np.float32)
    if rows == 0 and array.size == 0:
        return np.empty((0, 0), np.float32)
    if array.ndim != 2 or len(array) != rows:
        raise InputError(f"embeddings must have {rows} rows, one for each detection, not shape {array.shape}")
    if width and array.shape[1] not in (0, width):
        raise InputError(f"embeddings have {array.shape[1]} values each, but earlier ones had {width}")
    return array


def owner_column(values: ArrayLike, heads: int, bodies: int) -> np.ndarray:
    owners = column("head_owners", values, heads)
    if not np.all((owners >= NONE) & (owners < bodies) & (owners == np.floor(owners))):
        raise InputError(f"each of head_owners must be the row of one of the {bodies} boxes, or -1")
    rows = owners.astype(np.int64)
    if np.bincount(rows[rows != NONE]).max(initial=0) > 1:
        raise InputError("head_owners gives one box several heads")
    return rows


def later_time(time_s: float, last_time_s: float) -> float:
    try:
        time_s = float(time_s)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"time_s must be a number of seconds: {error}") from error
    if not math.isfinite(time_s):
        raise InputError(f"time_s must be finite, not {time_s}")
    if time_s <= last_time_s:
        fault = "stands still" if time_s == last_time_s else "runs backwards"
        raise InputError(f"time {fault}: {time_s} s follows {last_time_s} s; each frame needs a later time")
    return time_s
