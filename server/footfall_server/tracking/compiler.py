"""How the inner loops are compiled: serial, without the GIL, and cached on disk where that is possible."""

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

Record = Any
"""One element of a structured array. Compiled code reads and writes its fields as attributes."""

_SOURCES_CRC = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function that only compiled code calls. Leaving out its wrappers shortens compilation."""
    options = {"fastmath": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True} | options
    compiled: Any = numba.njit(error_model="numpy", **options)(function)
    return compiled


def summing_kernel(function: Function) -> Function:
    """A kernel that may add in any order, which lets a sum use vector instructions."""
    return kernel(function, fastmath={"reassoc", "contract"})


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls."""
    # Numba names a cache file after the function and watches only that function's source file.
    function.__qualname__ += f"_{_SOURCES_CRC:08x}"
    compiled: Any = kernel(function, nogil=True, no_cpython_wrapper=False)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in each process instead.
        compiled.enable_caching()
    return compiled
