"""Which frames the teacher labels, and what an interrupted run must find again to carry on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ValidationError

from footfall.commands.options import FrameRange
from footfall.errors import InputError, invalid_fields
from footfall.files.whole import write_whole
from footfall.site import Site

PLAN_FILE = "plan.json"
INTERVALS_S = (0.12, 0.3)
"""Frames closer than the first teach nothing new. Beyond the second, tracking cannot clean them well."""
CLIP_FRAMES = 12
MOST_FRAMES = 2000


def choose_frames(numbers: Sequence[int], fps: float, affordable: int) -> list[int]:
    """All of the footage if there is time, or else short clips spread evenly over it."""
    affordable = max(2 * CLIP_FRAMES, min(affordable, MOST_FRAMES))
    for interval_s in INTERVALS_S:
        thinned = list(numbers[:1])
        for number in numbers:
            if number - thinned[-1] >= interval_s * fps:
                thinned.append(number)
        if len(thinned) <= affordable:
            return thinned
    starts = np.linspace(0, len(thinned) - CLIP_FRAMES, affordable // CLIP_FRAMES).astype(int)
    return [number for start in starts for number in thinned[start : start + CLIP_FRAMES]]


class Request(BaseModel):
    """What the command was given."""

    sources: list[str]
    frames: FrameRange
    fps: float | None
    teacher: str
    site: Site | None
    seed: int


class Plan(BaseModel):
    format_version: Literal[1] = 1
    request: Request
    chosen: list[int]
    teacher_s: float
    """For one frame set."""
    steps: int | None = None

    @classmethod
    def resumed(cls, folder: Path, request: Request) -> Self | None:
        if not (path := folder / PLAN_FILE).exists():
            return None
        try:
            plan = cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise invalid_fields(str(path), error) from None
        if changed := [name for name, value in request if value != getattr(plan.request, name)]:
            raise InputError(
                f"{folder.parent} holds an adaptation that differs in its {', '.join(changed)}: "
                "repeat its command to carry on, or choose another --out"
            )
        return plan

    def save(self, folder: Path) -> None:
        write_whole(folder / PLAN_FILE, self.model_dump_json().encode())
