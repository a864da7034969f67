import numpy as np
import pytest

from footfall_server.tracking import BoxTracker, FloorTracker

PIXELS_PER_METRE = 60.0


class Stream:
    """Either tracker, fed with people's places in metres."""

    def __init__(self, kind, preset="default"):
        self.kind, self.tracker = kind, kind(preset)
        self.scale = PIXELS_PER_METRE if kind is BoxTracker else 1.0

    def coordinates(self, places_m):
        centres = np.reshape(places_m, (-1, 2)) * self.scale
        if self.kind is FloorTracker:
            return centres
        return np.hstack([centres, centres]) + np.array([-20, -50, 20, 50])

    def see(self, places_m, time_s, score=0.9, **extra):
        coordinates = self.coordinates(places_m)
        return self.tracker.update(coordinates, np.broadcast_to(score, len(coordinates)), time_s, **extra)

    def places_m(self, tracks):
        if self.kind is FloorTracker:
            return tracks.positions_m
        return (tracks.boxes[:, :2] + tracks.boxes[:, 2:]) / 2 / self.scale

    def id_at(self, tracks, place_m):
        distances_m = np.linalg.norm(self.places_m(tracks) - place_m, axis=1)
        assert distances_m.min() < 0.4
        return tracks.ids[distances_m.argmin()]


@pytest.fixture(params=[BoxTracker, FloorTracker])
def new_stream(request):
    return lambda preset="default": Stream(request.param, preset)


@pytest.fixture
def stream(new_stream):
    return new_stream()


@pytest.fixture
def box_stream():
    return Stream(BoxTracker)
