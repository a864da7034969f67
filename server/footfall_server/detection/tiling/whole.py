"""One frame of any size, detected by itself and in full: for work that has no stream."""

import numpy as np

from footfall.detections import BoxDetections
from footfall.images import resize
from footfall.tiles import ArrayFrame
from footfall_server.detection.models import BoxDetector
from footfall_server.detection.tiling.merging import Sighting, merge
from footfall_server.detection.tiling.pyramid import Pyramid


def detect_frame(detector: BoxDetector, image: np.ndarray) -> BoxDetections:
    frame = ArrayFrame(image)
    if not detector.needs_tiles(frame.size):
        return detector.detect(resize(image, detector.input_size(frame.size)), frame.size)
    pyramid, sightings = Pyramid(frame.size, detector.tile_size, detector.shortest_person_px), {}
    for window in range(len(pyramid)):
        (found,) = detector.detect_tiles([frame.cut(*pyramid.window(window))], pyramid.regions[[window]])
        sightings[window] = Sighting(found, np.empty((0, 4)))
    return merge(pyramid, sightings)
