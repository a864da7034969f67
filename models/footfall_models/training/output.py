"""The folder that a training or an export writes to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from footfall.errors import InputError
from footfall.progress import console
from footfall_models.training.checkpoint import CHECKPOINT_FILE
from footfall_server.detection.package import GRAPH_FILES, MANIFEST_FILE


def refuse_to_overwrite(folder: Path) -> None:
    """Graphs beside a checkpoint and no manifest are our own, from an export that was cut short."""
    ours = (folder / CHECKPOINT_FILE).exists()
    for name in [MANIFEST_FILE] if ours else [MANIFEST_FILE, *GRAPH_FILES.values()]:
        if (folder / name).exists():
            raise InputError(f"{folder} already holds a model ({name}): choose another --out, or remove it")


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other trainings and exports out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / ".lock"
    try:
        held = FileLock(path).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another training or export is writing to {folder}") from None
    try:
        with held:
            refuse_to_overwrite(folder)
            yield
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def exporting(checkpoint: Path) -> Iterator[None]:
    """Around the export that ends a training."""
    try:
        yield
    except BaseException:
        console.print(f"The training is safe in {checkpoint}. The same command repeats only the export.")
        raise
