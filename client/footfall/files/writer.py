"""Writing a stream's results to a file whose extension picks the format."""

import math
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from footfall.errors import InputError
from footfall.files.text_writers import CountsWriter, CsvWriter, JsonlWriter, MotWriter
from footfall.results import Result

if TYPE_CHECKING:
    from footfall.site import Layout

_TEXT_WRITERS: dict[str, Callable[[Path], "Writer"]] = {
    ".txt": MotWriter,
    ".csv": CsvWriter,
    ".jsonl": JsonlWriter,
}


class Writer(Protocol):
    needs_images: bool
    """Whether `write` makes any use of its images."""

    def write(self, frame: int, result: Result, images: Mapping[str, np.ndarray] | None = None) -> None:
        """Add one frame set's result. Images are RGB, by camera name; a camera may be absent."""

    def close(self, *, completed: bool) -> None:
        """With nothing written, a completed run leaves an empty file and a failed one touches nothing."""


def _check(path: Path, *extensions: str) -> None:
    if path.suffix.lower() not in extensions:
        raise InputError(f"cannot write {path}: its name must end in {' or '.join(extensions)}")
    try:
        with path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent):
            pass
    except OSError as error:
        cause = error.strerror if path.parent.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"cannot write {path}: {cause}") from None


def open_counts(path: str | Path) -> AbstractContextManager[Writer]:
    """Zone and line events as CSV."""
    _check(path := Path(path), ".csv")
    return _closing(CountsWriter(path))


def open_writer(
    path: str | Path, *, fps: float, site: "Layout | None" = None
) -> AbstractContextManager[Writer]:
    """Check at once that `path` can be written. A file already there stays until the first result."""
    _check(path := Path(path), *_TEXT_WRITERS, ".mp4", ".png")
    if (extension := path.suffix.lower()) == ".png":
        from footfall.files.heat_map import HeatMapWriter

        return _closing(HeatMapWriter(path, site))
    if extension in _TEXT_WRITERS:
        return _closing(_TEXT_WRITERS[extension](path))
    if not 0 < fps < math.inf:
        raise InputError(f"a video needs a frame rate above 0, not {fps}")
    # PyAV and OpenCV are slow to import, and only a video needs them.
    from footfall.files.video.writer import VideoWriter

    return _closing(VideoWriter(path, fps, site))


@contextmanager
def _closing(writer: Writer) -> Iterator[Writer]:
    completed = False
    try:
        yield writer
        completed = True
    finally:
        writer.close(completed=completed)
