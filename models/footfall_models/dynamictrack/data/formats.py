"""Telling which data set a path is."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall_models.dynamictrack.data.coco import read_coco
from footfall_models.dynamictrack.data.crowdhuman import read_crowdhuman
from footfall_models.dynamictrack.data.files import ImageIndex
from footfall_models.dynamictrack.data.labels import Frame
from footfall_models.dynamictrack.data.mot import VIDEO_SUFFIXES, read_mot, truth_file
from footfall_models.dynamictrack.data.panda import TRACKS_FILE, read_panda_stills, read_panda_video
from footfall_models.dynamictrack.data.pictures import Pictures
from footfall_models.dynamictrack.data.simulated import read_simulated

SIMULATOR = Path("simulator")
LABEL_FOLDERS = ("annotations", "image_annos", "video_annos")
# The training labels of the public releases, before anything else that may be labels.
LABEL_PATTERNS = (
    "annotation_train.odgt",
    "image_annos/person_bbox_train.json",
    "annotations/instances_train*.json",
    "[!.]*.odgt",
    "annotations/[!.]*.json",
    "[!.]*.json",
)


def _read_file(path: Path, wanted: FrameRange) -> Iterator[Frame]:
    suffix = path.suffix.lower()
    if suffix in VIDEO_SUFFIXES:
        return read_mot(path, wanted)
    if suffix == ".odgt":
        reader = read_crowdhuman
    elif path.name == TRACKS_FILE:
        reader = read_panda_video
    elif suffix == ".json":
        reader = read_panda_stills if b'"objects list"' in path.read_bytes() else read_coco
    else:
        raise InputError(f"{path} is not a video, nor labels in .odgt or .json: give the data set's folder")
    path = path.absolute()
    top = next((folder.parent for folder in path.parents[:2] if folder.name in LABEL_FOLDERS), path.parent)
    return reader(path, ImageIndex(top), wanted)


def _sequences(folder: Path) -> list[Path]:
    """MOT17 holds each video three times, which would put held-out frames in training."""
    for pattern in "train/[!.]*", "video_annos/[!.]*", "[!.]*":
        by_labels: dict[bytes, Path] = {}
        for place in sorted(folder.glob(pattern)):
            if (place / TRACKS_FILE).is_file():
                by_labels.setdefault((place / TRACKS_FILE).read_bytes(), place)
            elif truth := truth_file(place):
                by_labels.setdefault(truth.read_bytes(), place)
        if by_labels:
            return list(by_labels.values())
    return []


def read_frames(path: Path, wanted: FrameRange) -> Iterator[Frame]:
    if path == SIMULATOR and not path.exists():
        return read_simulated(wanted)
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_file():
        return _read_file(path, wanted)
    if truth_file(path):
        return read_mot(path, wanted)
    if (path / TRACKS_FILE).is_file():
        return _read_file(path / TRACKS_FILE, wanted)
    for pattern in LABEL_PATTERNS:
        if len(files := sorted(path.glob(pattern))) > 1:
            names = ", ".join(file.name for file in files[:5])
            raise InputError(f"{path} holds several label files ({names}): give the one to train on")
        if files:
            return _read_file(files[0], wanted)
    if sequences := _sequences(path):
        return (frame for sequence in sequences for frame in read_frames(sequence, wanted))
    raise InputError(
        f"{path} has no labels: expected gt/gt.txt or gt.txt (MOTChallenge), an .odgt file (CrowdHuman), "
        "a .json file (COCO or PANDA), or folders of sequences"
    )


@contextmanager
def opened(path: Path, wanted: FrameRange) -> Iterator[Pictures]:
    with tempfile.TemporaryDirectory(prefix="footfall-pictures-") as scratch:
        pictures = Pictures.prepare(read_frames(path, wanted), Path(scratch))
        yield replace(pictures, name=path.resolve().name, frames=wanted)
