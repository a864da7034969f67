"""The colours of a person's chest, hips and legs: an embedding that costs next to nothing."""

import numpy as np

BANDS = 3
# Where a box is sampled, as shares of its sides: down the middle, clear of the head and the background.
_ACROSS = np.linspace(0.31, 0.69, 4)
_DOWN = np.linspace(0.12, 0.85, 4 * BANDS)
_SAMPLES_A_BAND = len(_ACROSS) * len(_DOWN) // BANDS
_DARKEST, _USUAL_BRIGHTNESS = 20, 4.5
_HUE_WEIGHT, _CONSTANT = 3.0, 0.5


def colours_of(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """`boxes` are fractions of the image. In logarithms a change of light leaves hues alone."""
    height, width, _ = image.shape
    left, top, right, bottom = np.nan_to_num(boxes).clip(-1, 2).T[..., None]
    columns = (width * (left + _ACROSS * (right - left))).astype(int).clip(0, width - 1)
    rows = (height * (top + _DOWN * (bottom - top))).astype(int).clip(0, height - 1)
    samples = image[rows[:, :, None], columns[:, None]].reshape(-1, BANDS, _SAMPLES_A_BAND, 3)
    logs = np.log(samples.mean(axis=2, dtype=np.float32) + _DARKEST)
    brightness = logs.mean(axis=2, keepdims=True)
    parts = np.concatenate([brightness - _USUAL_BRIGHTNESS, _HUE_WEIGHT * (logs - brightness)], axis=2)
    # Embeddings are compared by angle, so a constant keeps dark grey apart from mid grey.
    return np.hstack([parts.reshape(-1, 4 * BANDS), np.full((len(parts), 1), _CONSTANT, np.float32)])
