"""Labels in COCO's format."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import BaseModel, PositiveInt, TypeAdapter

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall_models.dynamictrack.data.files import ImageIndex, Rectangle, corners, parse, text_of
from footfall_models.dynamictrack.data.labels import BODY, HEAD, Frame, Labels
from footfall_server.tracking.pairing import pair_heads

PARTS = {"person": BODY, "people": BODY, "pedestrian": BODY, "body": BODY, "full body": BODY, "head": HEAD}


class _Category(BaseModel):
    id: int
    name: str


class _Image(BaseModel):
    id: int | str
    file_name: str
    width: PositiveInt
    height: PositiveInt


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int
    bbox: Rectangle
    iscrowd: bool = False
    ignore: bool = False


class _File(BaseModel):
    categories: list[_Category]
    images: list[_Image]
    annotations: list[_Annotation]


def _labels(bodies: list[_Annotation], heads: list[_Annotation]) -> Labels:
    """The format does not say whose a head is, so its position does."""
    boxes = [np.array([corners(one.bbox) for one in part], float).reshape(-1, 4) for part in (bodies, heads)]
    owners = pair_heads(*boxes) if heads else np.empty(0, int)
    rows = np.arange(len(bodies)), np.where(owners < 0, len(bodies) + np.arange(len(heads)), owners)
    table = np.full((len(bodies) + len(heads), 2, 4), np.nan)
    counted = np.zeros((len(table), 2), bool)
    for part, annotations in enumerate([bodies, heads]):
        table[rows[part], part] = boxes[part]
        counted[rows[part], part] = [not (one.iscrowd or one.ignore) for one in annotations]
    return Labels.of(table, counted)[np.union1d(*rows)]


def read_coco(path: Path, images: ImageIndex, wanted: FrameRange) -> Iterator[Frame]:
    file = parse(TypeAdapter(_File), text_of(path), f"{path}, read as COCO,")
    parts = {category.id: PARTS.get(category.name.strip().lower()) for category in file.categories}
    if BODY not in parts.values():
        names = ", ".join(category.name for category in file.categories[:20])
        raise InputError(f"{path} has no category called person or pedestrian, only: {names}")
    found = defaultdict(list)
    for annotation in file.annotations:
        found[str(annotation.image_id), parts.get(annotation.category_id)].append(annotation)
    for number, image in enumerate(file.images, 1):
        if number in wanted:
            labels = _labels(found[str(image.id), BODY], found[str(image.id), HEAD])
            yield Frame(images.find(image.file_name), labels, (image.width, image.height))
