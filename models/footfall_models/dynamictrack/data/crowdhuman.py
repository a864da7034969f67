"""CrowdHuman's `.odgt`: one JSON object a line."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from footfall.commands.options import FrameRange
from footfall_models.dynamictrack.data.files import ImageIndex, Rectangle, corners, parse, text_of
from footfall_models.dynamictrack.data.labels import NO_BOX, Frame, Labels


class _Notes(BaseModel):
    ignore: bool = False


class _Entry(BaseModel):
    tag: str
    fbox: Rectangle
    hbox: Rectangle | None = None
    extra: _Notes = _Notes()
    head_attr: _Notes = _Notes()

    @property
    def counted(self) -> bool:
        return self.tag == "person" and not self.extra.ignore


class _Record(BaseModel):
    ID: str
    gtboxes: list[_Entry]


_RECORD = TypeAdapter(_Record)


def read_crowdhuman(path: Path, images: ImageIndex, wanted: FrameRange) -> Iterator[Frame]:
    for number, line in enumerate(text_of(path).split("\n"), 1):
        if number in wanted and line.strip():
            record = parse(_RECORD, line, f"line {number} of {path}")
            labels = Labels.of(
                [
                    (corners(entry.fbox), corners(entry.hbox) if entry.hbox and entry.counted else NO_BOX)
                    for entry in record.gtboxes
                ],
                [(entry.counted, entry.counted and not entry.head_attr.ignore) for entry in record.gtboxes],
            )
            yield Frame(images.find(f"{record.ID}.jpg"), labels)
