"""Windows on simulated gigapixel scenes, at all scales."""

from collections.abc import Iterator

import numpy as np

from footfall.commands.options import FrameRange
from footfall_models.dynamictrack.data.labels import LEAST_VISIBLE, TALLEST_PX, Frame, Labels
from footfall_server.simulation import Sightings, training_cuts

CUTS = 3200
CUT_SIZE = (320, 320)
HEIGHTS_PX, GIANT_HEIGHTS_PX = (18, 220), (0.7 * TALLEST_PX, 2.5 * TALLEST_PX)
GIANT_EVERY = 16
LEAST_HEAD_VISIBLE = 0.3


def labels_of(seen: Sightings) -> Labels:
    counted = np.column_stack([seen.visibility >= LEAST_VISIBLE, seen.head_visibility >= LEAST_HEAD_VISIBLE])
    return Labels.of(np.stack([seen.boxes, seen.head_boxes], axis=1), counted)


def read_simulated(wanted: FrameRange) -> Iterator[Frame]:
    usual, giants = training_cuts(0, CUT_SIZE, HEIGHTS_PX), training_cuts(1, CUT_SIZE, GIANT_HEIGHTS_PX)
    for number in range(1, min(CUTS, wanted.last) + 1):
        view = next(usual if number % GIANT_EVERY else giants)
        if number in wanted:
            yield Frame(view.image, labels_of(view), at_scale=True)
