"""PANDA's stills and videos. Their boxes are fractions of the image."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, Field, PositiveInt, TypeAdapter

from footfall.commands.options import FrameRange
from footfall.images import Size
from footfall_models.dynamictrack.data.files import ImageIndex, Rectangle, parse, text_of
from footfall_models.dynamictrack.data.labels import NO_BOX, Frame, Labels

TRACKS_FILE, SEQUENCE_FILE = "tracks.json", "seqinfo.json"


class _Point(BaseModel):
    x: float
    y: float


class _Rect(BaseModel):
    tl: _Point
    br: _Point


class _Object(BaseModel):
    category: str
    rects: dict[str, _Rect] = {}
    rect: _Rect | None = None
    """Of a region to ignore: a crowd, a poster."""


class _Size(BaseModel):
    width: PositiveInt
    height: PositiveInt


class _Still(BaseModel):
    size: _Size = Field(alias="image size")
    objects: list[_Object] = Field(alias="objects list")


class _Sighting(BaseModel):
    frame: int = Field(alias="frame id")
    rect: _Rect
    occlusion: str = ""


class _Track(BaseModel):
    frames: list[_Sighting]


class _Sequence(BaseModel):
    width: PositiveInt = Field(alias="imWidth")
    height: PositiveInt = Field(alias="imHeight")
    names: list[str] = Field(alias="imUrls")


def _box(rect: _Rect | None, size: Size) -> Rectangle:
    width, height = size
    return (rect.tl.x * width, rect.tl.y * height, rect.br.x * width, rect.br.y * height) if rect else NO_BOX


def read_panda_stills(path: Path, images: ImageIndex, wanted: FrameRange) -> Iterator[Frame]:
    stills = parse(TypeAdapter(dict[str, _Still]), text_of(path), f"{path}, read as PANDA,")
    for number, (name, still) in enumerate(stills.items(), 1):
        if number in wanted:
            size = still.size.width, still.size.height
            labels = Labels.of(
                [
                    (_box(one.rects.get("full body", one.rect), size), _box(one.rects.get("head"), size))
                    for one in still.objects
                ],
                [[one.category == "person"] * 2 for one in still.objects],
            )
            yield Frame(images.find(name), labels, size)


def read_panda_video(path: Path, images: ImageIndex, wanted: FrameRange) -> Iterator[Frame]:
    about = path.with_name(SEQUENCE_FILE)
    sequence = parse(TypeAdapter(_Sequence), text_of(about), str(about))
    size = sequence.width, sequence.height
    sightings = defaultdict(list)
    for track in parse(TypeAdapter(list[_Track]), text_of(path), str(path)):
        for sighting in track.frames:
            sightings[sighting.frame].append(sighting)
    for number, name in enumerate(sequence.names, 1):
        if number in wanted and number in sightings:
            labels = Labels.of(
                [(_box(one.rect, size), NO_BOX) for one in sightings[number]],
                [(one.occlusion != "disappear", False) for one in sightings[number]],
            )
            yield Frame(images.find(f"{path.parent.name}/{name}"), labels, size)
