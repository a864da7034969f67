"""A stream's tracker, of the kind that its first detections call for."""

from dataclasses import replace
from typing import Literal

import numpy as np

from footfall.detections import BoxDetections, Detections
from footfall.errors import InputError
from footfall.images import Size
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_tracks
from footfall_server.service.job import Job
from footfall_server.tracking import BoxTracker, FloorTracker, Unwatched


class StreamTracker:
    def __init__(self, preset: Literal["default", "paper"]) -> None:
        self._preset = preset
        self._tracker: BoxTracker | FloorTracker | None = None
        self._first_size: Size | None = None

    @property
    def held(self) -> int:
        return 0 if self._tracker is None else len(self._tracker)

    def update(self, job: Job, found: Detections, into: pb.Tracks) -> int:
        """Returns how many detections were rejected."""
        tracker = self._tracker
        if tracker is None:
            tracker = (BoxTracker if isinstance(found, BoxDetections) else FloorTracker)(self._preset)
        if isinstance(found, BoxDetections) and isinstance(tracker, BoxTracker):
            scale = self._scale(job)
            update = tracker.update(
                found.boxes if scale is None else np.asarray(found.boxes) / scale,
                found.scores,
                job.tracker_time_s,
                embeddings=found.embeddings,
                heads=found.heads,
                head_scores=found.head_scores,
                head_owners=found.head_owners,
                unwatched=_rescaled(job.unwatched, scale),
            )
            if scale is not None:
                update = replace(update, boxes=update.boxes * scale, velocities=update.velocities * scale[:2])
        elif not isinstance(found, BoxDetections) and isinstance(tracker, FloorTracker):
            update = tracker.update(
                found.positions_m,
                found.scores,
                job.tracker_time_s,
                embeddings=found.embeddings,
                unwatched=job.unwatched,
            )
        else:
            raise InputError("a stream tracks boxes or floor positions, and this one began with the other")
        self._tracker = tracker
        pack_tracks(update, update.ended_ids, into)
        job.warn(update.warning)
        if job.on_tracked:
            job.on_tracked(update)
        return update.rejected

    def _scale(self, job: Job) -> np.ndarray | None:
        """Tracks live in the first frame's pixels, so that they survive a camera's change of resolution."""
        self._first_size = self._first_size or job.frame_size
        if not job.frame_size or not self._first_size or job.frame_size == self._first_size:
            return None
        job.warn("the frames were {}×{} and are now {}×{}".format(*self._first_size, *job.frame_size))
        return np.tile(np.divide(job.frame_size, self._first_size), 2)


def _rescaled(unwatched: Unwatched | None, scale: np.ndarray | None) -> Unwatched | None:
    return unwatched if unwatched is None or scale is None else lambda centres: unwatched(centres * scale[:2])
