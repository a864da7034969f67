"""Online trackers: arrays in, arrays out. They need no server, no images and no model."""

from footfall_server.tracking.trackers import (
    BoxTracker,
    FloorTracker,
    Tracker,
    TrackUpdate,
    Unwatched,
    warm_up,
)

__all__ = ["BoxTracker", "FloorTracker", "TrackUpdate", "Tracker", "Unwatched", "warm_up"]
