"""Results as MOTChallenge text, CSV or JSON Lines."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

import numpy as np

from footfall.files.jsonl import VERSION
from footfall.results import Result, Tracks


class TextWriter(ABC):
    """Writes and flushes whole frames, so the file is valid whenever the run stops."""

    needs_images = False

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: TextIO | None = None

    def write(self, frame: int, result: Result, images: Mapping[str, np.ndarray] | None = None) -> None:
        text = self._text(frame, result)
        if self._file is None:
            self._file = self._path.open("w", encoding="utf-8", newline="\n")
        self._file.write(text)
        self._file.flush()

    def close(self, *, completed: bool) -> None:
        if self._file is not None:
            self._file.close()
        elif completed:
            self._path.write_bytes(b"")

    @abstractmethod
    def _text(self, frame: int, result: Result) -> str: ...


class MotWriter(TextWriter):
    def _text(self, frame: int, result: Result) -> str:
        tracks = result.tracks
        if result.drop:
            return ""
        if tracks.boxes is None:
            row = f"{frame},%d,-1,-1,-1,-1,%.4f,%.3f,%.3f,0\n"
            return _rows(row, tracks.ids, tracks.scores, _places(tracks))
        row = f"{frame},%d,%.2f,%.2f,%.2f,%.2f,%.4f,-1,-1,-1\n"
        return _rows(row, tracks.ids, _places(tracks), tracks.scores)


class CsvWriter(TextWriter):
    _has_header = False

    def _text(self, frame: int, result: Result) -> str:
        tracks = result.tracks
        if result.drop:
            return ""
        if tracks.boxes is None:
            names, cells = "x_m,y_m,observed,vx_m_per_s,vy_m_per_s", "%.3f,%.3f,%d,%.3f,%.3f"
        else:
            names = "left,top,width,height,observed,vx_px_per_s,vy_px_per_s"
            cells = "%.2f,%.2f,%.2f,%.2f,%d,%.2f,%.2f"
        header = "" if self._has_header else f"frame,time_s,id,score,{names}\n"
        self._has_header = True
        row = f"{frame},{result.time_s:.6f},%d,%.4f,{cells}\n"
        return header + _rows(
            row, tracks.ids, tracks.scores, _places(tracks), tracks.observed, tracks.velocities
        )


class JsonlWriter(TextWriter):
    def _text(self, frame: int, result: Result) -> str:
        record = {
            "version": VERSION,
            "frame": int(frame),
            "time_s": round(float(result.time_s), 6),
            "epoch": result.epoch,
            "tracks": [] if result.drop else _objects(result.tracks),
        }
        when_present = {
            "ended_ids": list(map(int, result.ended_ids)),
            "drop": result.drop and asdict(result.drop),
            "missing_cameras": result.missing_cameras,
            "warnings": result.warnings,
            "events": list(map(asdict, result.events)),
            "occupancy": {name: zone.occupancy for name, zone in result.zones.items()},
            "crossings": {name: asdict(line) for name, line in result.lines.items()},
        }
        record |= {key: value for key, value in when_present.items() if value}
        return json.dumps(record, separators=(",", ":")) + "\n"


class CountsWriter(TextWriter):
    """A row for each event, with the totals of its zone or line after that frame set."""

    _header = "frame,time_s,name,event,id,dwell_s,occupancy,entries,forward,backward\n"

    def _text(self, frame: int, result: Result) -> str:
        rows, self._header = [self._header], ""
        for event in result.events:
            dwell = f"{event.dwell_s:.2f}" if event.kind == "exit" else ""
            if zone := result.zones.get(event.name):
                totals = f"{zone.occupancy},{zone.entries},,"
            else:
                totals = f",,{result.lines[event.name].forward},{result.lines[event.name].backward}"
            rows.append(
                f"{frame},{result.time_s:.6f},{event.name},{event.kind},{event.track_id},{dwell},{totals}\n"
            )
        return "".join(rows)


def _places(tracks: Tracks) -> np.ndarray:
    """Floor positions, or boxes as left, top, width and height."""
    if tracks.boxes is not None:
        return np.hstack([tracks.boxes[:, :2], tracks.boxes[:, 2:] - tracks.boxes[:, :2]])
    return np.empty((0, 2)) if tracks.positions_m is None else tracks.positions_m


def _rows(row_format: str, *columns: np.ndarray) -> str:
    return row_format * len(columns[0]) % tuple(np.column_stack(columns).ravel().tolist())


def _objects(tracks: Tracks) -> list[dict]:
    def rounded(column: np.ndarray, decimals: int) -> list:
        return column.astype(float).round(decimals).tolist()

    place = (
        {"position_m": rounded(_places(tracks), 3)}
        if tracks.boxes is None
        else {"box": rounded(tracks.boxes, 2)}
    )
    columns = {
        "id": tracks.ids.tolist(),
        "score": rounded(tracks.scores, 4),
        **place,
        "observed": tracks.observed.tolist(),
        "velocity": rounded(tracks.velocities, 3),
    }
    if tracks.view_boxes:
        columns["view_boxes"] = [
            {camera: np.round(box, 2).tolist() for camera, box in track.view_boxes.items()}
            for track in tracks
        ]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
