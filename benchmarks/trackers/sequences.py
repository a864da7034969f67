"""The public sequences that trackers are scored on."""

import configparser
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.trackers.contenders import Factory, Frame
from footfall.files import Table, read_table
from footfall_server.scoring import Scores, score


@dataclass(frozen=True)
class Sequence:
    truth: Table
    detections: Table
    frames: range
    fps: float
    rules: str

    @classmethod
    def load(cls, folder: Path, detections: str, part: str = "whole") -> "Sequence":
        """`part` is `whole`, `first` or `second`: the halves are ByteTrack's."""
        info = configparser.ConfigParser()
        info.read_string((folder / "seqinfo.ini").read_text())
        length, fps = info.getint("Sequence", "seqLength"), info.getfloat("Sequence", "frameRate")
        first, last = {"whole": (1, length), "first": (1, length // 2), "second": (length // 2 + 2, length)}[
            part
        ]
        tables = read_table(folder / "gt" / "gt.txt"), read_table(folder / "det" / detections)
        return cls(*tables, range(first, last + 1), fps, "mot20" if "MOT20" in folder.name else "mot17")

    def run(self, factory: Factory, step: int) -> Scores:
        """Track and score every `step`th frame."""
        frames = self.frames[::step]
        contender = factory(self.fps / step)
        results = [
            contender.track(Frame(frame / self.fps, rows.boxes, rows.scores))
            for frame, rows in self.detections.by_frame(frames)
        ]
        ids, boxes = zip(*results, strict=True)
        rows = np.repeat(frames, [len(column) for column in ids])
        tracks = Table(rows, np.concatenate(ids), boxes=np.concatenate(boxes))
        return score(self.truth.only(frames), tracks, rules=self.rules)


def mot17(data: Path, detections: str, part: str) -> list[Sequence]:
    folders = (data / "MOT17" / f"MOT17-{number}-FRCNN" for number in ("02", "04", "10", "13"))
    return [Sequence.load(folder, detections, part) for folder in folders]


def mot20(data: Path) -> Sequence:
    return Sequence.load(data / "MOT20" / "MOT20-01", "det_yolox.txt")
