"""Options that several subcommands share."""

import math
import re
import sys
from dataclasses import dataclass
from typing import Annotated

import typer

from footfall.errors import InputError


@dataclass(frozen=True)
class FrameRange:
    """Frame numbers from `first` to `last`, both included."""

    first: int = 0
    last: int = sys.maxsize

    def __contains__(self, frame: int) -> bool:
        return self.first <= frame <= self.last

    def __str__(self) -> str:
        return f"{self.first}:{'' if self.last == sys.maxsize else self.last}"

    @classmethod
    def parse(cls, text: str) -> "FrameRange":
        try:
            first, last = text.split(":")
            frames = cls(int(first or 0), int(last or sys.maxsize))
        except ValueError:
            raise typer.BadParameter(f"{text!r} is not FIRST:LAST, such as 401:795 or 401:") from None
        if frames.first > frames.last:
            raise typer.BadParameter(f"{text!r} ends before it starts")
        return frames


@dataclass(frozen=True)
class ChosenFrames(FrameRange):
    chosen: frozenset[int] = frozenset()

    def __contains__(self, frame: int) -> bool:
        return frame in self.chosen

    @classmethod
    def of(cls, frames: list[int]) -> "ChosenFrames":
        return cls(min(frames), max(frames), frozenset(frames))


def split_names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


def parse_size(text: str, sides_px: range = range(1, 200_001)) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})[xX×](\d{1,6})", text)
    if not match or not all(int(side) in sides_px for side in match.groups()):
        raise InputError(f"--size is WIDTHxHEIGHT, each {sides_px[0]} to {sides_px[-1]}, not {text!r}")
    return int(match[1]), int(match[2])


def _a_number(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise typer.BadParameter("it must be a number")
    return value


Frames = Annotated[
    FrameRange | None,
    typer.Option(
        parser=FrameRange.parse, metavar="FIRST:LAST", help="Only these frames, both ends included."
    ),
]
Fps = Annotated[
    float | None,
    typer.Option(
        min=1e-3,
        max=1e6,
        callback=_a_number,
        help="A recording's real frame rate, or the most to take from live cameras.",
    ),
]
Cameras = Annotated[str | None, typer.Option(metavar="C1,C3", help="Only these cameras of the site.")]
