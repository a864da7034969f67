"""A site, and its form as `site.toml`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from footfall.errors import InputError
from footfall.site.camera import Camera
from footfall.site.difference import camera_difference
from footfall.site.layout import Layout, read_text, read_toml
from footfall.site.schema import MAX_CAMERAS, MAX_FLOOR_SIDE_M, Coordinate, Part
from footfall.site.shapes import Shape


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


class Site(Layout):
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

    @model_validator(mode="after")
    def _pixels_have_a_camera(self) -> Self:
        if self.frame_px:
            raise ValueError(
                "frame_px is for a file without cameras; here points_px are in a camera's own size"
            )
        for shape in self.shapes:
            if shape.points_px and not (
                shape.camera in self.camera_names if shape.camera else len(self.cameras) == 1
            ):
                raise ValueError(
                    f"{shape.name} is in pixels: set its camera to one of {', '.join(self.camera_names)}"
                )
        return self

    def camera_of(self, shape: Shape) -> Camera:
        return self.cameras[self.camera_names.index(shape.camera) if shape.camera else 0]

    @property
    def camera_names(self) -> tuple[str, ...]:
        return tuple(camera.name for camera in self.cameras)

    def select(self, names: Iterable[str] | None) -> Self:
        """The site with only these cameras, in its own order, and their shapes. None keeps them all."""
        wanted = set(self.camera_names if names is None else names)
        unknown = sorted(wanted.difference(self.camera_names))
        if unknown or not wanted:
            fault = f"has no camera {', '.join(map(repr, unknown))}" if unknown else "needs a camera"
            raise InputError(f"site {self.name!r} {fault}; its cameras are {', '.join(self.camera_names)}")
        kept = {
            kind: tuple(shape for shape in getattr(self, kind) if not shape.camera or shape.camera in wanted)
            for kind in ("zones", "lines", "masks")
        }
        return self.model_copy(update=kept | {"cameras": tuple(c for c in self.cameras if c.name in wanted)})

    def geometry_difference(self, other: "Site") -> str | None:
        """Why a model trained for `other` is wrong here, or None. Cameras pair by order, not by name."""
        if not np.allclose(self.floor.corners_m, other.floor.corners_m, rtol=0, atol=1e-3):
            return f"the floor is {self.floor}, but was {other.floor}"
        if len(self.cameras) != len(other.cameras):
            return f"the cameras are {', '.join(self.camera_names)}, but were {', '.join(other.camera_names)}"
        found = filter(None, map(camera_difference, self.cameras, other.cameras))
        return "; ".join(found) or None


def layout_from_toml(text: str, source: str = "the site") -> Layout:
    """A whole Site if the text has any geometry."""
    fields = read_toml(text, source)
    return (Site if {"floor", "cameras"} & fields.keys() else Layout).from_fields(fields, source)


def load_layout(path: Path | str) -> Layout:
    return layout_from_toml(read_text(path), str(path))
