"""What every stream with calibrated cameras does with its frames, whatever detects in them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from footfall.errors import DroppedError
from footfall.images import Size
from footfall.site import Camera, Site
from footfall_server.service.decoding import EncodedFrame, unknown_camera
from footfall_server.service.job import Job
from footfall_server.tracking import TrackUpdate

T = TypeVar("T")
WAIST_M = 0.9


class SiteCameras:
    def __init__(self, site: Site) -> None:
        self.cameras = site.camera_names
        self._cameras = {camera.name: camera for camera in site.cameras}

    def check(self, job: Job) -> None:
        frames = job.frames
        if job.inbox:
            raise DroppedError("a stream with a site's cameras takes whole frames, not tiles")
        if len(frames) == len(self.cameras) == 1:
            frames[0].camera = frames[0].camera or self.cameras[0]
        for frame in frames:
            if frame.camera not in self._cameras:
                raise unknown_camera(frame.camera, self.cameras)
        if len({frame.camera for frame in frames}) < len(frames):
            raise DroppedError("the frame set has two frames from one camera")

    def check_aspect(self, frame: EncodedFrame) -> None:
        if not self._cameras[frame.camera].has_aspect(*frame.size):
            raise DroppedError(f"the frame is {self._sizes(frame)}, which is another aspect ratio")

    def usable(
        self, job: Job, frames: Sequence[EncodedFrame], outcomes: Sequence[T | DroppedError]
    ) -> dict[str, T]:
        """By camera, what came of its frame. A bad frame costs only its own camera."""
        good, faults = {}, []
        for frame, outcome in zip(frames, outcomes, strict=True):
            camera = self._cameras[frame.camera]
            if isinstance(outcome, DroppedError):
                faults.append(DroppedError(f"camera {camera.name}: {outcome}", outcome.reason))
                continue
            good[camera.name], job.view_sizes[camera.name] = outcome, frame.size
            if frame.size != (camera.width_px, camera.height_px):
                job.warn(
                    f"camera {camera.name} sends {self._sizes(frame)}: right if resized, wrong if cropped"
                )
        job.missing_cameras = [name for name in self.cameras if name not in good]
        if not good:
            raise faults[0]
        for fault in faults:
            job.warn(str(fault))
        if job.missing_cameras:
            present, missing = (
                [self._cameras[name] for name in names] for names in (good, job.missing_cameras)
            )
            job.unwatched = partial(_only_seen_by, missing, present)
        return good

    def with_view_boxes(
        self, sizes: Mapping[str, Size], found: np.ndarray | None, update: TrackUpdate
    ) -> TrackUpdate:
        """`found` (detections, cameras, 4) are the detector's own boxes, in the pixels of the calibration."""
        assert update.positions_m is not None
        views, seen = {}, update.detection_rows >= 0
        for index, (name, camera) in enumerate(self._cameras.items()):
            if name in sizes:
                boxes = camera.person_boxes(update.positions_m)
                if found is not None:
                    own = found[update.detection_rows[seen], index]
                    boxes[seen] = np.where(np.isnan(own), boxes[seen], own)
                views[name] = boxes * (sizes[name][0] / camera.width_px)
        return replace(update, view_boxes=views)

    def _sizes(self, frame: EncodedFrame) -> str:
        camera = self._cameras[frame.camera]
        return "{}×{}, and was calibrated at {}×{}".format(*frame.size, camera.width_px, camera.height_px)


def _only_seen_by(missing: list[Camera], present: list[Camera], positions_m: np.ndarray) -> np.ndarray:
    points_m = np.insert(positions_m, 2, WAIST_M, axis=1)
    lost, covered = (
        np.any([camera.sees(points_m) for camera in group], axis=0) for group in (missing, present)
    )
    return lost & ~covered
