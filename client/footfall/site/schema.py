"""What all parts of a site file share: strict fields and the stated limits."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

MAX_FILE_CHARACTERS = 1_000_000
MAX_CAMERAS = 256
MAX_SHAPES = 256
MAX_SHAPE_POINTS = 256
MAX_IMAGE_SIDE_PX = 200_000
MAX_FLOOR_SIDE_M = 1_000
# Single precision still resolves a millimetre this far from the origin.
MAX_COORDINATE_M = 10_000


def _usable_as_folder_option_and_cell(name: str) -> str:
    if not re.fullmatch(r"\w([\w .-]*\w)?", name):
        raise ValueError(f"{name!r} must be letters and digits, with only spaces, . _ or - between them")
    return name


Name = Annotated[str, Field(max_length=64), AfterValidator(_usable_as_folder_option_and_cell)]
Side = Annotated[int, Field(gt=0, le=MAX_IMAGE_SIDE_PX)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE_M, le=MAX_COORDINATE_M)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
