"""A site, and its form as `site.toml`."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

import numpy as np
import tomli_w
from pydantic import Field, ValidationError, field_validator

from footfall.errors import InputError, LimitError, invalid_fields
from footfall.site.camera import Camera
from footfall.site.difference import camera_difference
from footfall.site.schema import MAX_CAMERAS, MAX_FILE_CHARACTERS, MAX_FLOOR_SIDE_M, Coordinate, Part


class Floor(Part):
    """The rectangle in which people are tracked: lowest and highest x and y."""

    x_m: tuple[Coordinate, Coordinate]
    y_m: tuple[Coordinate, Coordinate]

    @field_validator("x_m", "y_m")
    @classmethod
    def _sensible_length(cls, bounds: tuple[float, float]) -> tuple[float, float]:
        length_m = bounds[1] - bounds[0]
        if length_m < 0.1:
            raise ValueError("give the lowest value, then the highest, at least 0.1 m apart")
        if length_m > MAX_FLOOR_SIDE_M:
            raise ValueError(f"{length_m:g} m is past the limit of {MAX_FLOOR_SIDE_M} m; is it in metres?")
        return bounds

    @property
    def corners_m(self) -> np.ndarray:
        """Two rows: the corner with the lowest x and y, and that with the highest."""
        return np.transpose([self.x_m, self.y_m]).astype(float)

    @property
    def origin_m(self) -> np.ndarray:
        return self.corners_m[0]

    @property
    def size_m(self) -> np.ndarray:
        return self.corners_m[1] - self.origin_m

    def contains(self, positions_m: np.ndarray) -> np.ndarray:
        offsets_m = positions_m - self.origin_m
        return np.asarray(((offsets_m >= 0) & (offsets_m <= self.size_m)).all(axis=-1))

    def __str__(self) -> str:
        return "x {:g} to {:g} m, y {:g} to {:g} m".format(*self.x_m, *self.y_m)


class Site(Part):
    format_version: Literal[1] = 1
    name: str = Field(default="site", min_length=1, max_length=200)
    floor: Floor
    cameras: tuple[Camera, ...] = Field(max_length=MAX_CAMERAS)

    @field_validator("cameras")
    @classmethod
    def _named_apart(cls, cameras: tuple[Camera, ...]) -> tuple[Camera, ...]:
        if not cameras:
            raise ValueError("a site needs at least one camera")
        name, count = Counter(camera.name for camera in cameras).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{count} cameras are named {name}")
        return cameras

    @property
    def camera_names(self) -> tuple[str, ...]:
        return tuple(camera.name for camera in self.cameras)

    def select(self, names: Iterable[str] | None) -> Self:
        """The site with only these cameras, in the site's order. None keeps them all."""
        wanted = set(self.camera_names if names is None else names)
        unknown = sorted(wanted.difference(self.camera_names))
        if unknown or not wanted:
            fault = f"has no camera {', '.join(map(repr, unknown))}" if unknown else "needs a camera"
            raise InputError(f"site {self.name!r} {fault}; its cameras are {', '.join(self.camera_names)}")
        return self.model_copy(update={"cameras": tuple(c for c in self.cameras if c.name in wanted)})

    def geometry_difference(self, other: "Site") -> str | None:
        """Why a model trained for `other` is wrong here, or None. Cameras pair by order, not by name."""
        if not np.allclose(self.floor.corners_m, other.floor.corners_m, rtol=0, atol=1e-3):
            return f"the floor is {self.floor}, but was {other.floor}"
        if len(self.cameras) != len(other.cameras):
            return f"the cameras are {', '.join(self.camera_names)}, but were {', '.join(other.camera_names)}"
        found = filter(None, map(camera_difference, self.cameras, other.cameras))
        return "; ".join(found) or None

    @classmethod
    def from_toml(cls, text: str, source: str = "the site") -> Self:
        if len(text) > MAX_FILE_CHARACTERS:
            raise LimitError(f"{source} is past the limit of {MAX_FILE_CHARACTERS:,} characters")
        try:
            return cls.model_validate(tomllib.loads(text))
        except ValidationError as error:
            raise invalid_fields(source, error) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source} is not valid TOML: {error}") from None

    def to_toml(self) -> str:
        # tomli-w gives each number of an array a line of its own, which makes a camera a page long.
        text = tomli_w.dumps(self.model_dump())
        return re.sub(r"\[\n([^]]+),\n]", lambda array: f"[{' '.join(array[1].split())}]", text)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            return cls.from_toml(file.read(MAX_FILE_CHARACTERS + 1), str(path))

    def save(self, path: Path | str) -> None:
        Path(path).write_text(self.to_toml(), encoding="utf-8")
