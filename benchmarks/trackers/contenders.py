"""Our trackers and the peers behind one interface, each with its own defaults."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from footfall_server.tracking import BoxTracker

FASTEST_PEER = "trackforge TRACKTRACK"


@dataclass(frozen=True)
class Frame:
    time_s: float
    boxes: np.ndarray
    scores: np.ndarray
    embeddings: np.ndarray | None = None


@dataclass(frozen=True)
class Contender:
    """Only `update` is timed, so nobody pays for converting to and from their own formats."""

    arguments: Callable[[Frame], tuple]
    update: Callable[..., Any]
    ids_and_boxes: Callable[[Any], tuple[Any, Any]]

    def track(self, frame: Frame) -> tuple[np.ndarray, np.ndarray]:
        ids, boxes = self.ids_and_boxes(self.update(*self.arguments(frame)))
        return np.asarray(ids, np.int64), np.asarray(boxes, float).reshape(-1, 4)


Factory = Callable[[float], Contender]
"""Makes a new tracker for a frame rate."""


def footfall(preset: str, fps: float) -> Contender:
    tracker = BoxTracker(preset)
    return Contender(
        lambda frame: (frame.boxes, frame.scores, frame.time_s, frame.embeddings),
        lambda boxes, scores, time_s, looks: tracker.update(boxes, scores, time_s, embeddings=looks),
        lambda tracks: (tracks.ids, tracks.boxes),
    )


def _trackforge(name: str, fps: float) -> Contender:
    import trackforge

    def arguments(frame: Frame) -> tuple:
        corners_and_sides = np.hstack([frame.boxes[:, :2], frame.boxes[:, 2:] - frame.boxes[:, :2]]).tolist()
        rows = [(box, score, 0) for box, score in zip(corners_and_sides, frame.scores.tolist(), strict=True)]
        return (rows,) if frame.embeddings is None else (rows, frame.embeddings.tolist())

    def ids_and_boxes(tracks: list) -> tuple[list, list]:
        return [track[0] for track in tracks], [(x, y, x + w, y + h) for _, (x, y, w, h), *_ in tracks]

    return Contender(arguments, getattr(trackforge, name)().update, ids_and_boxes)


def _roboflow(name: str, fps: float) -> Contender:
    import supervision
    import trackers

    def ids_and_boxes(tracks: Any) -> tuple[np.ndarray, np.ndarray]:
        confirmed = tracks.tracker_id >= 0
        return tracks.tracker_id[confirmed], tracks.xyxy[confirmed]

    return Contender(
        lambda frame: (supervision.Detections(frame.boxes, confidence=frame.scores),),
        getattr(trackers, f"{name}Tracker")(frame_rate=fps).update,
        ids_and_boxes,
    )


def _boxmot(name: str, fps: float) -> Contender:
    from boxmot import create_tracker
    from boxmot.trackers.config import load_tracker_config
    from boxmot.trackers.specs import TrackerSpec

    # The data has no images, so what needs pixels is off: appearance, and camera motion from optical flow.
    changes = {"use_embeddings": False, "use_cmc": False, "cmc_off": True, "cmc_method": None}
    changes |= {"frame_rate": round(fps)}
    defaults = load_tracker_config(name, None, {})
    options = tuple(sorted(item for item in changes.items() if item[0] in defaults))
    tracker = create_tracker(TrackerSpec(name, options=options))
    blank = np.zeros((1080, 1920, 3), np.uint8) if tracker.requirements.frame else None
    return Contender(
        lambda frame: (np.column_stack([frame.boxes, frame.scores, np.zeros(len(frame.scores))]), blank),
        tracker.update,
        lambda tracks: (tracks[:, 4], tracks[:, :4]),
    )


_PEERS = {
    "trackforge": (_trackforge, "SORT BYTETRACK OCSORT DEEPOCSORT BOTSORT TRACKTRACK"),
    "trackers": (_roboflow, "SORT ByteTrack OCSORT BoTSORT CBIoU"),
    "boxmot": (_boxmot, "bytetrack ocsort botsort boosttrack hybridsort occluboost sfsort"),
}


def ours() -> dict[str, Factory]:
    return {f"Footfall {preset}": partial(footfall, preset) for preset in ("default", "paper")}


def peers() -> dict[str, Factory]:
    if missing := [package for package in _PEERS if not find_spec(package)]:
        raise SystemExit(
            f"{', '.join(missing)}: not found; see benchmarks/trackers/peers.txt, or pass --no-peers"
        )
    return {
        f"{package} {name}": partial(make, name)
        for package, (make, names) in _PEERS.items()
        for name in names.split()
    }
