"""Appearance as evidence. Each stream learns how alike one person looks, and how alike two people do.

So embeddings need no threshold, and those that tell nobody apart come to count for nothing.
"""

import math

import numpy as np

from footfall_server.tracking.compiler import Record, kernel, summing_kernel

_COUNT, _MEAN, _VARIANCE = range(3)
_MEMORY_SAMPLES = 2000.0
_TRUSTED_SAMPLES = 10.0
_UPDATE_RATE = 0.15
MAX_GAIN = 4.0


@summing_kernel
def dot(first: np.ndarray, first_row: int, second: np.ndarray, second_row: int) -> float:
    total = np.float32(0.0)
    for column in range(first.shape[1]):
        total += first[first_row, column] * second[second_row, column]
    return float(total)


@kernel
def _normalise(vectors: np.ndarray, row: int) -> None:
    """To unit length. A row that is zero or not finite becomes zero, which stands for an unknown look."""
    length = math.sqrt(dot(vectors, row, vectors, row))
    known = 0.0 < length < math.inf
    factor = np.float32(1.0 / length)
    for column in range(vectors.shape[1]):
        vectors[row, column] = vectors[row, column] * factor if known else np.float32(0.0)


@kernel
def normalise(embeddings: np.ndarray) -> None:
    for row in range(len(embeddings)):
        _normalise(embeddings, row)


@kernel
def gain(similarity: float, scene: Record) -> float:
    """The log likelihood ratio of one person against two, by a linear discriminant."""
    same, different = scene.same, scene.different
    if similarity == 0.0 or same[_MEAN] <= different[_MEAN]:
        return 0.0
    slope = 2.0 * (same[_MEAN] - different[_MEAN]) / (same[_VARIANCE] + different[_VARIANCE] + 1e-6)
    ratio = slope * (similarity - (same[_MEAN] + different[_MEAN]) / 2.0)
    trust = different[_COUNT] / (different[_COUNT] + _TRUSTED_SAMPLES)
    return trust * min(max(ratio, -MAX_GAIN), MAX_GAIN)


@kernel
def _tally(moments: np.ndarray, similarity: float) -> None:
    if similarity != 0.0:
        moments[_COUNT] = min(moments[_COUNT] + 1.0, _MEMORY_SAMPLES)
        deviation = similarity - moments[_MEAN]
        moments[_MEAN] += deviation / moments[_COUNT]
        spread = deviation * (similarity - moments[_MEAN])
        moments[_VARIANCE] += (spread - moments[_VARIANCE]) / moments[_COUNT]


@kernel
def learn(looks: np.ndarray, bodies: np.ndarray, embeddings: np.ndarray, scene: Record) -> None:
    """Blend each matched embedding into its track's look."""
    for index in range(len(bodies)):
        body = bodies[index]
        if body.track < 0:
            continue
        track, row = body.track, body.row
        _tally(scene.same, dot(looks, track, embeddings, row))
        if len(bodies) > 1:
            _tally(scene.different, dot(looks, track, embeddings, bodies[index - 1].row))
        rate = np.float32(_UPDATE_RATE * body.confidence)
        for column in range(looks.shape[1]):
            looks[track, column] += rate * embeddings[row, column]
        _normalise(looks, track)


@kernel
def copy_look(looks: np.ndarray, row: int, source: np.ndarray, source_row: int) -> None:
    """Copy a row, or clear it if `source` has no columns."""
    if source.shape[1]:
        for column in range(looks.shape[1]):
            looks[row, column] = source[source_row, column]
    else:
        for column in range(looks.shape[1]):
            looks[row, column] = 0.0
