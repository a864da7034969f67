"""Where a frame's overview differs from the one before."""

import cv2
import numpy as np

from footfall.images import Size

LEAST_CHANGE = 20
"""In grey levels of the channel that changed most."""


def changed_boxes(before: np.ndarray, now: np.ndarray, frame_size: Size, explained: np.ndarray) -> np.ndarray:
    """A box around each patch of change outside the `explained` boxes, all in the frame's pixels."""
    red, green, blue = cv2.split(cv2.absdiff(before, now))
    change = cv2.max(cv2.max(red, green), blue)
    # Most of a frame is background, so the median change is that of the exposure.
    mask = (change > LEAST_CHANGE + int(np.median(change[::8, ::8]))).view(np.uint8)
    scale = np.tile(np.divide(frame_size, now.shape[1::-1]), 2)
    for left, top, right, bottom in (
        (explained / scale + (-1, -1, 2, 2)).clip(0, max(now.shape)).astype(int).tolist()
    ):
        mask[top:bottom, left:right] = 0
    patches = cv2.connectedComponentsWithStats(mask)[2][1:]
    return np.hstack([patches[:, :2], patches[:, :2] + patches[:, 2:4]]) * scale
