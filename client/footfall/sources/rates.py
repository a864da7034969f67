"""The frame rate of files that do not state one."""

import configparser
import logging
from pathlib import Path

from footfall.errors import InputError

log = logging.getLogger("footfall")

ASSUMED_FPS = 25.0


def sequence_fps(folder: Path) -> float:
    """The rate of the MOTChallenge sequence that `folder` is part of, or else an assumed one."""
    path = folder.absolute().parent / "seqinfo.ini"
    if not path.is_file():
        log.warning(
            "%s states no frame rate, so %g is assumed; give the real one with --fps", folder, ASSUMED_FPS
        )
        return ASSUMED_FPS
    sequence = configparser.ConfigParser(interpolation=None)
    try:
        sequence.read_string(path.read_text(encoding="utf-8-sig", errors="replace"))
        fps = sequence.getfloat("Sequence", "frameRate")
    except (configparser.Error, ValueError):
        fps = 0
    if not 0 < fps < float("inf"):
        raise InputError(f"{path} gives no frameRate under [Sequence]; mend it, or pass --fps")
    return fps
