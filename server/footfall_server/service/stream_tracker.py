"""A stream's masks, tracker and counts. The tracker is of the kind that its first detections call for."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from footfall.detections import BoxDetections, Detections, FloorDetections
from footfall.errors import InputError
from footfall.images import Size
from footfall.site import Layout
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_tracks
from footfall_server.analytics.anchors import Anchors
from footfall_server.analytics.counting import Counter
from footfall_server.analytics.masks import unmasked
from footfall_server.service.checkpoints import Arrays
from footfall_server.service.job import Job
from footfall_server.tracking import BoxTracker, FloorTracker, TrackUpdate, Unwatched


class StreamTracker:
    def __init__(self, preset: Literal["default", "paper"], layout: Layout) -> None:
        self._preset, self._layout = preset, layout
        self._tracker: BoxTracker | FloorTracker | None = None
        self._counter = Counter(layout) if layout.zones or layout.lines else None
        self._first_size: Size | None = None
        self._skipped_id = 0

    @property
    def held(self) -> int:
        return 0 if self._tracker is None else len(self._tracker)

    def skip_ids(self, highest_id: int) -> None:
        self._skipped_id = highest_id

    def update(self, job: Job, found: Detections, into: pb.Result) -> TrackUpdate:
        """An InputError leaves everything as it was."""
        on_floor, tracker = isinstance(found, FloorDetections), self._tracker
        if tracker is None:
            tracker = (FloorTracker if on_floor else BoxTracker)(self._preset)
        if self._skipped_id:
            tracker.skip_ids(self._skipped_id)
        first_size = self._first_size or job.frame_size
        anchors_of = partial(Anchors, self._layout, frame_size=job.frame_size, first_size=first_size)
        if self._counter:  # refuse a shape that this frame cannot place before the tracker moves on
            nobody = anchors_of(np.empty((0, 2 if on_floor else 4)))
            for shape in (*self._layout.zones, *self._layout.lines):
                nobody.of(shape)
        masks = [mask for mask in self._layout.masks if mask.points_m or not job.views_are_masked]
        if isinstance(found, BoxDetections) and isinstance(tracker, BoxTracker):
            update = _update_boxes(tracker, job, unmasked(found, masks, anchors_of), first_size)
        elif isinstance(found, FloorDetections) and isinstance(tracker, FloorTracker):
            found = unmasked(found, masks, anchors_of)
            update = tracker.update(
                found.positions_m,
                found.scores,
                job.tracker_time_s,
                embeddings=found.embeddings,
                unwatched=job.unwatched,
            )
        else:
            raise InputError("a stream tracks boxes or floor positions, and this one began with the other")
        self._tracker, self._first_size, self._skipped_id = tracker, first_size, 0
        if job.on_tracked:
            update = job.on_tracked(update) or update
        pack_tracks(update, update.ended_ids, into.tracks)
        job.warn(update.warning)
        if self._counter:
            places = np.asarray(update.positions_m if on_floor else update.boxes)
            self._counter.update(job.tracker_time_s, update, anchors_of(places[update.observed]), into)
        return update

    def save(self) -> dict[str, ArrayLike]:
        state: dict[str, ArrayLike] = {"first_size": np.array(self._first_size or (), np.int64)}
        if self._tracker is not None:
            state |= {f"tracker.{name}": value for name, value in self._tracker.snapshot().items()}
        if self._counter:
            state |= {f"counter.{name}": value for name, value in self._counter.save().items()}
        return state

    def restore(self, arrays: Arrays) -> None:
        if (size := arrays["first_size"]).size:
            if size.shape != (2,) or not ((size >= 1) & (size < 1 << 20)).all():
                raise InputError("the checkpoint's frame size is malformed")
            self._first_size = int(size[0]), int(size[1])
        if snapshot := arrays.under("tracker."):
            self._tracker = (FloorTracker if np.array_equal(snapshot["axes"], 2) else BoxTracker)(
                self._preset
            )
            self._tracker.restore(snapshot)
        if self._counter and (counts := arrays.under("counter.")):
            self._counter.restore(counts)


def _update_boxes(
    tracker: BoxTracker, job: Job, found: BoxDetections, first_size: Size | None
) -> TrackUpdate:
    """Tracks live in the first frame's pixels, so that they survive a camera's change of resolution."""
    scale = None
    if job.frame_size and first_size and job.frame_size != first_size:
        job.warn("the frames were {}×{} and are now {}×{}".format(*first_size, *job.frame_size))
        scale = np.tile(np.divide(job.frame_size, first_size), 2)
        heads = None if found.heads is None else np.asarray(found.heads) / scale
        found = replace(found, boxes=np.asarray(found.boxes) / scale, heads=heads)
    update = tracker.update(
        found.boxes,
        found.scores,
        job.tracker_time_s,
        embeddings=found.embeddings,
        heads=found.heads,
        head_scores=found.head_scores,
        head_owners=found.head_owners,
        unwatched=_rescaled(job.unwatched, scale),
    )
    if scale is None:
        return update
    return replace(update, boxes=update.boxes * scale, velocities=update.velocities * scale[:2])


def _rescaled(unwatched: Unwatched | None, scale: np.ndarray | None) -> Unwatched | None:
    return unwatched if unwatched is None or scale is None else lambda centres: unwatched(centres * scale[:2])
