"""Augmenting the colours of an image."""

import cv2
import numpy as np


def recoloured(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Another light, and often other hues, so that the clothes of a few people are not what is learnt."""
    mixing = np.eye(3)[rng.permutation(3)] if rng.random() < 0.5 else np.eye(3)
    saturation = rng.uniform(0.5, 1.4)
    mixing = (
        (saturation * mixing + (1 - saturation) / 3) * rng.uniform(0.7, 1.3) * rng.uniform(0.9, 1.1, (3, 1))
    )
    return cv2.transform(image, np.insert(mixing, 3, rng.uniform(-20, 20), axis=1))
