"""People from other frames pasted into one, so that a box detector learns overlaps that its teacher misses.

The camera is fixed, so a person is whatever differs from the background inside their box, and keeps the
right size if moved only sideways.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from footfall.images import read_image
from footfall_models.dynamictrack.data.labels import BODY, NO_BOX, Labels
from footfall_models.dynamictrack.data.pictures import Picture
from footfall_models.dynamictrack.metrics import ious
from footfall_models.training.background import background_of, foreground
from footfall_models.training.split import spread

BACKGROUND_FRAMES, CUT_FRAMES = 25, 300
GUESTS = 5
FILLED_SHARE = (0.3, 0.85)
"""Of a box, by foreground. Outside it the person has not been cut out, or the camera or light has changed."""
LEAST_VISIBLE, MOST_OVERLAP = 0.25, 0.55
SAME_ROW_HEIGHTS = 0.25


def _cut_outs(
    pictures: Sequence[Picture], background: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The box, pixels and mask of each person who stands alone and whole."""
    for picture in pictures:
        image, boxes = read_image(picture.path), picture.labels.boxes[:, BODY].round()
        alone = picture.labels.counted[:, BODY] & ((ious(boxes, boxes) > 0).sum(axis=1) == 1)
        for box in boxes[
            alone & (boxes[:, :2] > 2).all(axis=1) & (boxes[:, 2:] < np.subtract(picture.size, 2)).all(axis=1)
        ].astype(int):
            window = np.s_[box[1] : box[3], box[0] : box[2]]
            mask = foreground(image[window], background[window])
            if FILLED_SHARE[0] < mask.mean() < FILLED_SHARE[1]:
                yield box, image[window].copy(), mask


def crowded(pictures: Sequence[Picture], count: int) -> Iterator[tuple[np.ndarray, Labels]]:
    pictures = [picture for picture in pictures if picture.size == pictures[0].size and not picture.at_scale]
    if not pictures:
        return
    background = background_of([read_image(picture.path) for picture in spread(pictures, BACKGROUND_FRAMES)])
    if not (guests := list(_cut_outs(spread(pictures, CUT_FRAMES), background))):
        return
    guest_boxes, rng = np.array([box for box, _, _ in guests]), np.random.default_rng(0)
    for host in (pictures[index] for index in rng.integers(len(pictures), size=count)):
        image, boxes = read_image(host.path), host.labels.boxes[:, BODY]
        counted, occupied = host.labels.counted[:, BODY].tolist(), foreground(image, background)
        for _ in range(GUESTS if len(boxes) else 0):
            beside = rng.choice(boxes)
            height = beside[3] - beside[1]
            if not len(
                near := np.flatnonzero(np.abs(guest_boxes[:, 3] - beside[3]) < SAME_ROW_HEIGHTS * height)
            ):
                continue
            box, pixels, mask = guests[rng.choice(near)]
            left = int(np.clip(beside[0] + rng.uniform(-0.4, 0.4) * height, 0, host.size[0] - mask.shape[1]))
            box = box + np.array([1, 0, 1, 0]) * (left - box[0])
            if ious(box[None], boxes).max() > MOST_OVERLAP:
                continue
            if rng.random() < 0.5:
                pixels, mask = pixels[:, ::-1], mask[:, ::-1]
            window, nearer = np.s_[box[1] : box[3], box[0] : box[2]], np.zeros(occupied.shape, bool)
            for other in boxes[boxes[:, 3] > box[3]].clip(0).astype(int):
                nearer[other[1] : other[3], other[0] : other[2]] = True
            shown = mask & ~(nearer & occupied)[window]
            alpha = cv2.blur(shown.astype(np.float32), (2, 2))[..., None]
            image[window] = alpha * pixels + (1 - alpha) * image[window]
            occupied[window] |= mask
            boxes, counted = np.vstack([boxes, box]), [*counted, shown.sum() > LEAST_VISIBLE * mask.sum()]
        yield image, Labels.of([(box, NO_BOX) for box in boxes], [(one, False) for one in counted])
