"""Occupancy, dwell time and directed crossings. Only sightings count: a prediction crosses nothing."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from footfall.errors import InputError
from footfall.site import Layout
from footfall.site.shapes import Shape
from footfall.v1 import tracker_pb2 as pb
from footfall_server.analytics.anchors import Anchors, outside_by
from footfall_server.tracking import TrackUpdate

STILL_THERE_S = 1.0
"""Someone who is hidden for less stays in a zone's occupancy."""
OUTSIDE = -1.0
ENTRIES, EXITS, DWELL = range(3)
_HUGE = 1e15


def _digests(shapes: Sequence[Shape]) -> np.ndarray:
    """(shapes, 2): of each one's name, and of all of it."""
    texts = (text.encode() for shape in shapes for text in (shape.name, shape.model_dump_json()))
    return np.array([int.from_bytes(hashlib.sha256(text).digest()[:6]) for text in texts], np.int64).reshape(
        -1, 2
    )


class Counter:
    def __init__(self, layout: Layout) -> None:
        self._zones, self._lines = layout.zones, layout.lines
        self._points = {shape.name: shape.points for shape in (*self._zones, *self._lines)}
        self._digests = {"zones": _digests(self._zones), "lines": _digests(self._lines)}
        self._ids = np.empty(0, np.int64)
        self._stays = np.empty((0, len(self._zones), 2))
        """When each track entered each zone, or OUTSIDE, and when it was last seen there."""
        self._sides = np.empty((0, len(self._lines), 2))
        """Where each was last clear of each line: to its right, or 0 if never, and along it from 0 to 1."""
        self._zone_totals = np.zeros((len(self._zones), 3))
        self._line_totals = np.zeros((len(self._lines), 2))

    def update(self, time_s: float, tracks: TrackUpdate, anchors: Anchors, into: pb.Result) -> None:
        """`anchors` are those of the observed tracks."""
        rows = self._rows_of(tracks.ids[tracks.observed])
        ended = (
            np.isin(self._ids, tracks.ended_ids) if len(tracks.ended_ids) else np.zeros(len(self._ids), bool)
        )
        for index, zone in enumerate(self._zones):
            self._visit(index, time_s, rows, ended, *anchors.of(zone), into)
        for index, line in enumerate(self._lines):
            self._cross(index, rows, *anchors.of(line), into)
        if ended.any():
            self._ids, self._stays, self._sides = self._ids[~ended], self._stays[~ended], self._sides[~ended]

    def _rows_of(self, ids: np.ndarray) -> np.ndarray:
        rows = self._ids.searchsorted(ids)
        if len(new := np.sort(ids[np.append(self._ids, 0)[rows] != ids])):
            places = self._ids.searchsorted(new)
            self._ids = np.insert(self._ids, places, new)
            self._stays = np.insert(self._stays, places, OUTSIDE, axis=0)
            self._sides = np.insert(self._sides, places, 0, axis=0)
            rows = self._ids.searchsorted(ids)
        return rows

    def _visit(
        self,
        index: int,
        time_s: float,
        rows: np.ndarray,
        ended: np.ndarray,
        points: np.ndarray,
        margins: np.ndarray,
        into: pb.Result,
    ) -> None:
        name, totals = self._zones[index].name, self._zone_totals[index]
        since_s, seen_s = self._stays[:, index].T
        distances, was_inside = outside_by(self._points[name], points, margins), since_s[rows] != OUTSIDE
        inside = distances <= np.where(was_inside, margins, 0)
        seen_s[rows[inside]] = time_s
        for row in rows[inside & ~was_inside]:
            since_s[row] = time_s
            totals[ENTRIES] += 1
            into.events.add(kind=pb.EVENT_KIND_ENTER, name=name, track_id=self._ids[row])
        for row in (*rows[was_inside & ~inside], *np.flatnonzero(ended & (since_s != OUTSIDE))):
            dwell_s, since_s[row] = seen_s[row] - since_s[row], OUTSIDE
            totals[EXITS:] += 1, dwell_s
            into.events.add(kind=pb.EVENT_KIND_EXIT, name=name, track_id=self._ids[row], dwell_s=dwell_s)
        present = (since_s != OUTSIDE) & (time_s - seen_s < STILL_THERE_S)
        into.zones.add(
            name=name,
            ids=self._ids[present].tolist(),
            dwell_s=(time_s - since_s[present]).tolist(),
            entries=int(totals[ENTRIES]),
            exits=int(totals[EXITS]),
            total_dwell_s=totals[DWELL],
        )

    def _cross(
        self, index: int, rows: np.ndarray, points: np.ndarray, margins: np.ndarray, into: pb.Result
    ) -> None:
        line, totals = self._lines[index], self._line_totals[index]
        start, end = self._points[line.name]
        (dx, dy), (x, y) = end - start, (points - start).T
        # An image's y points down, which swaps left and right.
        right = (x * dy - y * dx) / np.hypot(dx, dy) * (1 if line.points_m else -1)
        along, clear = (x * dx + y * dy) / (dx * dx + dy * dy), np.abs(right) > margins
        right_before, along_before = self._sides[rows, index].T
        for at in np.flatnonzero(clear & (right * right_before < 0)):
            share = right_before[at] / (right_before[at] - right[at])
            if 0 <= along_before[at] + share * (along[at] - along_before[at]) <= 1:
                totals[int(right[at] < 0)] += 1
                kind = pb.EVENT_KIND_FORWARD if right[at] > 0 else pb.EVENT_KIND_BACKWARD
                into.events.add(kind=kind, name=line.name, track_id=self._ids[rows[at]])
        self._sides[rows[clear], index] = np.column_stack([right, along])[clear].clip(-_HUGE, _HUGE)
        into.lines.add(name=line.name, forward=int(totals[0]), backward=int(totals[1]))

    def save(self) -> dict[str, np.ndarray]:
        state = {"ids": self._ids, "stays": self._stays, "sides": self._sides}
        return state | self._digests | {"zone_totals": self._zone_totals, "line_totals": self._line_totals}

    def restore(self, saved: Mapping[str, np.ndarray]) -> None:
        """Totals follow a shape's name, so the site file may have been edited in between."""
        ids, zones, lines = saved["ids"].astype(np.int64).ravel(), saved["zones"], saved["lines"]
        count, zone_count, line_count = len(ids), zones.size // 2, lines.size // 2
        shapes = {"zones": (zone_count, 2), "stays": (count, zone_count, 2), "zone_totals": (zone_count, 3)}
        shapes |= {"lines": (line_count, 2), "sides": (count, line_count, 2), "line_totals": (line_count, 2)}
        for name, shape in shapes.items():
            least = 0 if name.endswith("totals") else -_HUGE
            if saved[name].shape != shape or not ((saved[name] >= least) & (saved[name] <= _HUGE)).all():
                raise InputError(f"the checkpoint's {name} are malformed")
        if (np.diff(ids) <= 0).any():
            raise InputError("the checkpoint's counted tracks are out of order")
        self._ids = ids
        self._stays = np.full((count, len(self._zones), 2), OUTSIDE)
        self._sides = np.zeros((count, len(self._lines), 2))
        for now, before in np.argwhere(self._digests["zones"][:, :1] == zones[:, 0]):
            self._zone_totals[now], self._stays[:, now] = (
                saved["zone_totals"][before],
                saved["stays"][:, before],
            )
        for now, before in np.argwhere(self._digests["lines"][:, :1] == lines[:, 0]):
            self._line_totals[now] = saved["line_totals"][before]
            if self._digests["lines"][now, 1] == lines[before, 1]:
                self._sides[:, now] = saved["sides"][:, before]
