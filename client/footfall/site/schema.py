"""What all parts of a site file share: strict fields and the stated limits."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_FILE_CHARACTERS = 1_000_000
MAX_CAMERAS = 256
MAX_IMAGE_SIDE_PX = 200_000
MAX_FLOOR_SIDE_M = 1_000
# Single precision still resolves a millimetre this far from the origin.
MAX_COORDINATE_M = 10_000

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE_M, le=MAX_COORDINATE_M)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
