"""Options that several subcommands share."""

import sys
from dataclasses import dataclass
from typing import Annotated

import typer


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


def split_names(text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",")]


Frames = Annotated[
    FrameRange | None,
    typer.Option(
        parser=FrameRange.parse, metavar="FIRST:LAST", help="Only these frames, both ends included."
    ),
]
Cameras = Annotated[str | None, typer.Option(metavar="C1,C3", help="Only these cameras of the site.")]
