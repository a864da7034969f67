"""A site file's zones, lines and masks, and the file's form as TOML."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, Literal, Self

import tomlkit
from pydantic import Field, ValidationError, model_validator

from footfall.errors import InputError, LimitError, invalid_fields
from footfall.site.schema import MAX_FILE_CHARACTERS, MAX_SHAPES, Part, Side
from footfall.site.shapes import Area, Line, Shape


def read_text(path: Path | str) -> str:
    with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_FILE_CHARACTERS + 1)


def read_toml(text: str, source: str) -> dict[str, Any]:
    if len(text) > MAX_FILE_CHARACTERS:
        raise LimitError(f"{source} is past the limit of {MAX_FILE_CHARACTERS:,} characters")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}") from None


class Layout(Part):
    """What a site file holds besides its geometry. Alone, it serves one camera without calibration."""

    format_version: Literal[1] = 1
    name: str = Field(default="site", min_length=1, max_length=200)
    frame_px: tuple[Side, Side] | None = None
    """The size of frame that `points_px` were taken from. Default: the stream's first."""
    zones: tuple[Area, ...] = Field(default=(), max_length=MAX_SHAPES)
    lines: tuple[Line, ...] = Field(default=(), max_length=MAX_SHAPES)
    masks: tuple[Area, ...] = Field(default=(), max_length=MAX_SHAPES)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return (*self.zones, *self.lines, *self.masks)

    @model_validator(mode="after")
    def _shapes_named_apart(self) -> Self:
        for name, count in Counter(shape.name for shape in self.shapes).most_common(1):
            if count > 1:
                raise ValueError(f"{count} zones, lines or masks are named {name}")
        return self

    @classmethod
    def from_fields(cls, fields: dict[str, Any], source: str) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise invalid_fields(source, error) from None

    @classmethod
    def from_toml(cls, text: str, source: str = "the site") -> Self:
        return cls.from_fields(read_toml(text, source), source)

    def to_toml(self) -> str:
        fields = self.model_dump(mode="json", exclude_none=True)
        return tomlkit.dumps({name: value for name, value in fields.items() if value})

    @classmethod
    def load(cls, path: Path | str) -> Self:
        return cls.from_toml(read_text(path), str(path))

    def save(self, path: Path | str) -> None:
        Path(path).write_text(self.to_toml(), encoding="utf-8")
