"""A model package: a folder with ONNX graphs and the manifest that says how to feed and read them."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from footfall.errors import InputError, invalid_fields
from footfall.images import Size
from footfall.site import Site

MANIFEST_FILE = "manifest.json"

Kind = Literal["floor", "boxes", "embedding"]
Precision = Literal["fp32", "fp16", "int8"]
GRAPH_FILES: dict[Precision, str] = {
    "fp32": "model.onnx",
    "fp16": "model.fp16.onnx",
    "int8": "model.int8.onnx",
}
Side = Annotated[int, Field(gt=0, le=8192)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class ScoreMapping(_Part):
    """score = sigmoid(slope × logit(raw) + bias), which puts the model's operating point at 0.5."""

    slope: float = Field(default=1.0, gt=0)
    bias: float = 0.0
    origin: str

    @classmethod
    def around(cls, point: float, origin: str) -> Self:
        return cls(bias=math.log(1 / point - 1), origin=f"a raw score of {point}: {origin}")

    def __call__(self, raw: np.ndarray) -> np.ndarray:
        raw = np.clip(raw.astype(np.float64), 1e-7, 1 - 1e-7)
        logit = self.slope * np.log(raw / (1 - raw)) + self.bias
        return 0.5 + 0.5 * np.tanh(logit / 2)


class InputConvention(_Part):
    """Graphs take `images`, uint8, (n, height, width, 3), stretched to the size nearest in shape."""

    channels: Literal["rgb"] = "rgb"
    sizes: tuple[tuple[Side, Side], ...] = Field(min_length=1, description="Width and height.")
    tile_size: tuple[Side, Side] | None = Field(
        default=None, description="For large frames. Default: sizes[0]."
    )
    tile_batch: int = Field(default=1, ge=1, le=64, description="Tiles in one run on a GPU.")
    shortest_person_px: Side = Field(default=48, description="The least height that it finds reliably.")

    def size_for(self, frame_size: Size) -> Size:
        """The size that distorts this frame least."""
        aspect = frame_size[0] / frame_size[1]
        return min(self.sizes, key=lambda size: abs(math.log(size[0] / size[1] / aspect)))


class Manifest(_Part):
    format_version: Literal[1] = 1
    kind: Kind
    architecture: str
    source: str | None = Field(default=None, description="The name or file that it was imported from.")
    input: InputConvention
    precisions: tuple[Precision, ...] = ("fp32",)
    licence: str
    training_data: str
    accuracy: dict[str, float] = {}
    accuracy_method: str = "not measured"
    score_mapping: ScoreMapping | None = None
    site: Site | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if "fp32" not in self.precisions:
            raise ValueError("precisions must include fp32")
        if (self.kind == "floor") != (self.site is not None):
            raise ValueError("floor models, and no others, name their site")
        if (self.kind == "embedding") != (self.score_mapping is None):
            raise ValueError("detectors, and no others, have a score_mapping")
        return self


@dataclass(frozen=True)
class Package:
    folder: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.folder.name

    def graph(self, precision: Precision = "fp32") -> Path:
        return self.folder / GRAPH_FILES[precision]

    def save(self) -> None:
        """Write the manifest. Do this after the graphs: it is what makes the folder a package."""
        text = self.manifest.model_dump_json(indent=2, exclude_none=True)
        (self.folder / MANIFEST_FILE).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / MANIFEST_FILE
        if not path.is_file():
            raise InputError(f"{folder} is not a model package: it has no {MANIFEST_FILE}")
        try:
            manifest = Manifest.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
        except ValidationError as error:
            raise invalid_fields(str(path), error) from None
        package = cls(folder.resolve(), manifest)
        for precision in manifest.precisions:
            if not package.graph(precision).is_file():
                raise InputError(f"{path} lists {precision}, but {GRAPH_FILES[precision]} is missing")
        return package


@contextmanager
def new_package_folder(folder: Path) -> Iterator[Path]:
    """A place to build in, which becomes `folder` only if the building succeeds."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists; remove it, or choose another folder with --out")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as staging:
        building = Path(staging) / "package"
        building.mkdir()
        yield building
        building.replace(folder)
