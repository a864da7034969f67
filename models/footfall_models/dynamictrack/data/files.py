"""What the readers of JSON labels share: parsing, and finding the image that a label names."""

import os
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from footfall.errors import InputError, invalid_fields
from footfall.sources.folder import IMAGE_SUFFIXES

Parsed = TypeVar("Parsed")
Rectangle = tuple[float, float, float, float]


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def parse(schema: TypeAdapter[Parsed], text: str, what: str) -> Parsed:
    try:
        return schema.validate_json(text)
    except ValidationError as error:
        # A file of another format is wrong in every record, and the first few say so well enough.
        raise InputError(str(invalid_fields(what, error))[: len(what) + 300]) from None


def corners(rectangle: Rectangle) -> Rectangle:
    left, top, width, height = rectangle
    return left, top, left + width, top + height


class ImageIndex:
    """The images anywhere under a folder, by name, since every release unpacks them somewhere else."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._paths: dict[str, list[Path]] = defaultdict(list)
        for place, _, names in os.walk(folder, followlinks=True):
            for name in names:
                if Path(name).suffix.lower() in IMAGE_SUFFIXES:
                    self._paths[name].append(Path(place, name))

    def find(self, name: str) -> Path:
        parts = PureWindowsPath(name).parts or ("",)  # Either kind of slash.
        paths = self._paths[parts[-1]]
        if len(paths) > 1:
            paths = [path for path in paths if path.parts[-len(parts) :] == parts] or paths
        if not paths:
            raise InputError(f"the labels name the image {name}, which is nowhere in {self._folder}")
        if len(paths) > 1:
            raise InputError(f"the labels name the image {name}, which may be {paths[0]} or {paths[1]}")
        return paths[0]
