"""What a tracker remembers: a record for each track, and one for the scene as a whole."""

import numpy as np

X, Y, LOG_WIDTH, LOG_HEIGHT = range(4)
"""The axes of a place. A box has its centre in x and y; a floor position leaves the last two at zero."""

NONE = -1
"""Stands where a row number would."""

MAX_COORDINATE = 1e9
MIN_SIZE = 1e-6

TRACK = np.dtype(
    [
        ("id", np.int64),  # 0 until the track is confirmed
        ("place", float, 4),
        ("velocity", float, 4),
        ("place_variance", float, 4),
        ("covariance", float, 4),
        ("velocity_variance", float, 4),
        ("size", float),  # the box's height, or one metre
        ("score", float),  # as the detector gave it
        ("confidence", float),  # the same, within 0..1
        ("mean_confidence", float),
        ("evidence", float),
        ("unseen_s", float),
        ("hits", np.int64),
        ("missed_frames", np.int64),
        ("unwatched", np.int64),  # 1 during a frame that does not show the track's place
        ("head", float, 4),  # the head's place relative to the body's
        ("head_hits", np.int64),
    ]
)

SCENE = np.dtype(
    [
        ("last_id", np.int64),
        ("held", np.int64),
        ("scored_frames", np.int64),
        ("top_score", float),  # running mean of each frame's highest score
        ("extent", float, 4),  # left, top, right and bottom of all that was detected
        ("log_noise", float, 4),  # learnt factors on the settings' variances
        ("log_motion", float, 4),
        ("pan", float, 2),  # the camera's velocity, in pixels a second
        ("shake", float, 2),  # variance of that velocity's change between frames
        ("same", float, 3),  # count, mean and variance of one person's similarity to their own track
        ("different", float, 3),  # the same for other people's tracks
    ]
)

DETECTION = np.dtype(
    [
        ("place", float, 4),
        ("width", float),
        ("size", float),
        ("score", float),
        ("confidence", float),
        ("row", np.int64),  # in the caller's arrays
        ("partner", np.int64),  # a body's head, or a head's body
        ("track", np.int64),
    ]
)
