"""Detections and results as packed columns, in both directions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.wrappers_pb2 import BytesValue
from numpy.typing import ArrayLike

from footfall.detections import BoxDetections, FloorDetections
from footfall.errors import InputError
from footfall.results import Drop, Event, LineCount, Result, Tracks, ZoneCount
from footfall.v1 import tracker_pb2 as pb

STAGES = ("queue", "decode", "detect", "track", "total")
_WIRE_TYPES = {
    FieldDescriptor.TYPE_FLOAT: "<f4",
    FieldDescriptor.TYPE_DOUBLE: "<f8",
    FieldDescriptor.TYPE_BOOL: "?",
}
EVENT_KINDS = {number: name.removeprefix("EVENT_KIND_").lower() for name, number in pb.EventKind.items()}


def _fill(message: Message, **columns: np.ndarray | None) -> None:
    """Set repeated fields. Floats go in as their wire bytes, which is many times faster than a list."""
    fields = message.DESCRIPTOR.fields_by_name
    parts: list[bytes] = []
    for name, column in columns.items():
        if column is None or not column.size:
            continue
        if kind := _WIRE_TYPES.get(fields[name].type):
            # A `bytes` field has the wire form of a packed one: only its one-byte tag differs.
            field = BytesValue(value=column.astype(kind).tobytes()).SerializeToString()
            parts += bytes([fields[name].number << 3 | 2]), field[1:]
        else:
            getattr(message, name).extend(column.ravel().tolist())
    message.SetInParent()
    message.MergeFromString(b"".join(parts))


@np.errstate(over="ignore")  # What is too large for a float32 is infinite, and the server leaves it out.
def pack_boxes(found: BoxDetections, into: pb.BoxDetections) -> None:
    owners = _flat("head_owners", found.head_owners)
    if owners is not None and not (np.abs(owners) < 2**31).all():
        raise InputError("head_owners must be rows of the boxes, or -1")
    _fill(
        into,
        boxes_px=_flat("boxes", found.boxes, 4),
        scores=_flat("scores", found.scores),
        embeddings=_flat("embeddings", found.embeddings, rows=np.size(found.scores)),
        heads_px=_flat("heads", found.heads, 4),
        head_scores=_flat("head_scores", found.head_scores),
        head_owners=None if owners is None else owners.astype(int),
    )


def unpack_boxes(message: pb.BoxDetections) -> BoxDetections:
    scores, head_scores = np.asarray(message.scores), np.asarray(message.head_scores)
    has_heads = bool(message.heads_px or message.head_scores)
    return BoxDetections(
        _rows("boxes_px", message.boxes_px, len(scores), 4),
        scores,
        _embeddings(message.embeddings, len(scores)),
        _rows("heads_px", message.heads_px, len(head_scores), 4) if has_heads else None,
        head_scores if has_heads else None,
        np.asarray(message.head_owners) if message.head_owners else None,
    )


@np.errstate(over="ignore")
def pack_floor(found: FloorDetections, into: pb.FloorDetections) -> None:
    _fill(
        into,
        positions_m=_flat("positions_m", found.positions_m, 2),
        scores=_flat("scores", found.scores),
        embeddings=_flat("embeddings", found.embeddings, rows=np.size(found.scores)),
    )


def unpack_floor(message: pb.FloorDetections) -> FloorDetections:
    scores = np.asarray(message.scores)
    positions_m = _rows("positions_m", message.positions_m, len(scores), 2)
    return FloorDetections(positions_m, scores, _embeddings(message.embeddings, len(scores)))


def pack_tracks(tracks: Tracks, ended_ids: np.ndarray, into: pb.Tracks) -> None:
    into.space = pb.SPACE_FLOOR if tracks.boxes is None else pb.SPACE_BOXES
    _fill(
        into,
        ids=tracks.ids,
        scores=tracks.scores,
        observed=tracks.observed,
        velocities=tracks.velocities,
        boxes_px=tracks.boxes,
        positions_m=tracks.positions_m,
        ended_ids=ended_ids,
    )
    for camera, boxes in tracks.view_boxes.items():
        rows = np.flatnonzero(~np.isnan(boxes[:, 0]))
        _fill(into.views.add(camera=camera), rows=rows, boxes_px=boxes[rows])


def pack_drop(reason: str, message: str) -> pb.Drop:
    return pb.Drop(reason=f"DROP_REASON_{reason.upper()}", message=message)


def reason_name(reason: int) -> str:
    """Reasons that a later server adds read as `unspecified`."""
    known = reason if reason in pb.DropReason.values() else 0
    return pb.DropReason.Name(known).removeprefix("DROP_REASON_").lower()


def unpack_result(message: pb.Result, epoch: str, skipped: int = 0) -> Result:
    columns, timings = message.tracks, message.timings
    tracks = Tracks(
        np.array(columns.ids, np.int64),
        np.array(columns.scores, np.float32),
        np.array(columns.observed, bool),
        np.array(columns.velocities, np.float32).reshape(-1, 2),
        np.array(columns.boxes_px, np.float32).reshape(-1, 4) if columns.space == pb.SPACE_BOXES else None,
        np.array(columns.positions_m).reshape(-1, 2) if columns.space == pb.SPACE_FLOOR else None,
        view_boxes={view.camera: _view_boxes(view, len(columns.ids)) for view in columns.views},
    )
    return Result(
        sequence=message.sequence,
        time_s=message.time_us / 1e6,
        epoch=epoch,
        tracks=tracks,
        ended_ids=tuple(columns.ended_ids),
        drop=Drop(reason_name(message.drop.reason), message.drop.message)
        if message.HasField("drop")
        else None,
        missing_cameras=tuple(message.missing_cameras),
        missing_regions=tuple(zip(*[iter(message.missing_regions_px)] * 4, strict=True)),
        windows=message.windows,
        warnings=tuple(message.warnings),
        timings_s={stage: getattr(timings, f"{stage}_us") / 1e6 for stage in STAGES},
        events=tuple(
            Event(EVENT_KINDS.get(event.kind, "unspecified"), event.name, event.track_id, event.dwell_s)
            for event in message.events
        ),
        zones={
            zone.name: ZoneCount(
                dict(zip(zone.ids, zone.dwell_s, strict=True)), zone.entries, zone.exits, zone.total_dwell_s
            )
            for zone in message.zones
        },
        lines={line.name: LineCount(line.forward, line.backward) for line in message.lines},
        disagreements_m=dict(message.disagreements_m),
        suspect_cameras=tuple(message.suspect_cameras),
        skipped=skipped,
    )


def _view_boxes(view: pb.ViewBoxes, count: int) -> np.ndarray:
    boxes = np.full((count, 4), np.nan, np.float32)
    boxes[np.array(view.rows, int)] = np.reshape(view.boxes_px, (-1, 4))
    return boxes


def _flat(
    name: str, values: ArrayLike | None, width: int | None = None, rows: int | None = None
) -> np.ndarray | None:
    """Shapes are checked here because flattening would hide a transposed array from the server."""
    if values is None:
        return None
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of numbers") from None
    if array.size and width and array.shape[1:] != (width,):
        raise InputError(f"{name} must have the shape (n, {width}), not {array.shape}")
    if array.size and rows is not None and (array.ndim != 2 or len(array) != rows):
        raise InputError(
            f"{name} must have one row for each of the {rows} scores, not the shape {array.shape}"
        )
    return array


def _rows(name: str, values: Sequence[Any], count: int, width: int) -> np.ndarray:
    if len(values) != count * width:
        raise InputError(f"{name} holds {len(values)} numbers, but {count} scores call for {count * width}")
    return np.asarray(values).reshape(count, width)


def _embeddings(values: Sequence[float], count: int) -> np.ndarray | None:
    return _rows("embeddings", values, count, max(1, len(values) // max(1, count))) if values else None
