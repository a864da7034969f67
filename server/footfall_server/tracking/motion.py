"""The motion model: on each axis, a Kalman filter of place and fading velocity in continuous time."""

import math

import numpy as np

from footfall_server.tracking.compiler import Record, kernel
from footfall_server.tracking.store import LOG_HEIGHT, LOG_WIDTH, X, Y

_MAX_LOG_SIZE = 25.0
_LOG_FACTOR_RANGE = (-2.0, 3.0)


@kernel
def unit_squared(track: Record, axis: int) -> float:
    """Errors of position grow with a person's size; those of log size do not."""
    return track.size * track.size if axis < LOG_WIDTH else 1.0


@kernel
def detection_noise(scene: Record, settings: Record) -> np.ndarray:
    """The variance of a confident detection on each axis, as learnt from this stream."""
    noise = np.empty(4)
    for axis in range(4):
        noise[axis] = settings.noise[axis] ** 2 * math.exp(scene.log_noise[axis])
    return noise


@kernel
def start(track: Record, detection: Record, noise: np.ndarray, scene: Record, settings: Record) -> None:
    track.size = detection.size
    for axis in range(4):
        unit = unit_squared(track, axis)
        track.place[axis] = detection.place[axis]
        track.velocity[axis] = 0.0
        track.place_variance[axis] = noise[axis] * unit * weakness(detection, settings)
        track.covariance[axis] = 0.0
        motion = math.exp(scene.log_motion[axis])
        track.velocity_variance[axis] = settings.first_speed[axis] ** 2 * unit * motion


@kernel
def weakness(detection: Record, settings: Record) -> float:
    """The factor on a detection's variance for its score."""
    return (1.0 + settings.weak_noise * (1.0 - detection.confidence)) ** 2


@kernel
def predict(tracks: np.ndarray, elapsed_s: float, scene: Record, settings: Record) -> None:
    """Move every track on by the exact solution of an integrated Ornstein-Uhlenbeck process."""
    terms = np.empty((4, 8))
    for axis in range(settings.axes):
        momentum_s = settings.momentum_s[axis]
        lost = -math.expm1(-elapsed_s / momentum_s)
        reach_s = momentum_s * lost
        velocity_noise = reach_s * (1.0 - lost / 2.0)
        motion = math.exp(scene.log_motion[axis])
        terms[axis, 0] = 1.0 - lost
        terms[axis, 1] = reach_s
        terms[axis, 2] = max(0.0, momentum_s**2 * (elapsed_s - 2.0 * reach_s + velocity_noise))
        terms[axis, 3] = reach_s**2 / 2.0
        terms[axis, 4] = velocity_noise
        terms[axis, 5] = settings.drift[axis] ** 2 * elapsed_s * motion
        terms[axis, 6] = settings.acceleration[axis] ** 2 * motion
        terms[axis, 7] = settings.agility[axis] ** 2 * motion
    for row in range(len(tracks)):
        track = tracks[row]
        speed_squared = (track.velocity[X] ** 2 + track.velocity[Y] ** 2) / track.size**2
        for axis in range(settings.axes):
            kept, reach_s = terms[axis, 0], terms[axis, 1]
            unit = unit_squared(track, axis)
            push = (terms[axis, 6] + terms[axis, 7] * speed_squared) * unit
            carried = track.covariance[axis] + reach_s * track.velocity_variance[axis]
            track.place[axis] += reach_s * track.velocity[axis]
            track.velocity[axis] *= kept
            track.place_variance[axis] += (
                reach_s * (track.covariance[axis] + carried) + push * terms[axis, 2] + unit * terms[axis, 5]
            )
            track.covariance[axis] = kept * carried + push * terms[axis, 3]
            track.velocity_variance[axis] = kept**2 * track.velocity_variance[axis] + push * terms[axis, 4]
        resize(track)


@kernel
def resize(track: Record) -> None:
    for axis in (LOG_WIDTH, LOG_HEIGHT):
        track.place[axis] = min(max(track.place[axis], -_MAX_LOG_SIZE), _MAX_LOG_SIZE)
    track.size = math.exp(track.place[LOG_HEIGHT])


@kernel
def correct(track: Record, axis: int, error: float, variance: float, settings: Record) -> None:
    """Take in a measurement that lies `error` from the prediction, trusting a surprising one less."""
    total = track.place_variance[axis] + variance
    total += variance * error**2 / (total * settings.outlier_tail)
    place_gain = track.place_variance[axis] / total
    velocity_gain = track.covariance[axis] / total
    track.place[axis] += place_gain * error
    track.velocity[axis] += velocity_gain * error
    track.velocity_variance[axis] -= velocity_gain * track.covariance[axis]
    track.covariance[axis] *= 1.0 - place_gain
    track.place_variance[axis] *= 1.0 - place_gain


@kernel
def observe(
    tracks: np.ndarray, bodies: np.ndarray, noise: np.ndarray, scene: Record, settings: Record
) -> None:
    """Correct the matched tracks, and learn from their errors how noisy and how lively the stream is."""
    sums = np.zeros((4, 4))
    for row in range(len(bodies)):
        body = bodies[row]
        if body.track < 0:
            continue
        track = tracks[body.track]
        factor, size = weakness(body, settings), track.size
        for axis in range(settings.axes):
            error = body.place[axis] - track.place[axis]
            if axis == Y:
                error -= settings.top_trust * (body.size - size)
            variance = noise[axis] * unit_squared(track, axis) * factor
            precision = 1.0 / (track.place_variance[axis] + variance)
            excess = min(error**2 * precision, 6.0) - settings.learning_target
            # A surprise is blamed on the detector or on motion by its share of the expected variance.
            share = min(1.0, 1.5 * variance * precision)
            sums[axis, 0] += share * excess
            sums[axis, 1] += share
            sums[axis, 2] += (1.0 - share) * excess
            sums[axis, 3] += 1.0 - share
            correct(track, axis, error, variance, settings)
        resize(track)
        track.place[Y] += settings.top_trust * (track.size - size)
    for axis in range(settings.axes):
        scene.log_noise[axis] = _learn(scene.log_noise[axis], sums[axis, 0], sums[axis, 1], settings)
        scene.log_motion[axis] = _learn(scene.log_motion[axis], sums[axis, 2], sums[axis, 3], settings)


@kernel
def _learn(log_factor: float, excess: float, weight: float, settings: Record) -> float:
    step = (excess - 0.1 * weight * log_factor) * settings.learning_rate
    log_factor += step / (1.0 + 3.0 * weight * settings.learning_rate)
    return min(max(log_factor, _LOG_FACTOR_RANGE[0]), _LOG_FACTOR_RANGE[1])
