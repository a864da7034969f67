"""The rules and constants of each preset.

Lengths are in units of a person's size: the box's height, or one metre on the floor. A value for each
axis is for x, y, log width and log height; the floor has only the first two.
"""

from typing import NamedTuple

import numpy as np

PerAxis = tuple[float, float, float, float]


class Settings(NamedTuple):
    axes: int
    paper: bool = False
    """Match on overlap or distance and count lifetimes in frames, as the papers do."""

    # Motion. Raising any of these widens the search and follows detections more closely, but for `noise`.
    noise: PerAxis = (0.007, 0.012, 0.053, 0.023)
    """A confident detection's error. Raise it for smoother tracks."""
    weak_noise: float = 4.8
    """How much that error grows as the score falls to 0."""
    drift: PerAxis = (0.067, 0.041, 0.23, 0.064)
    """Wander in one second that velocity does not explain."""
    acceleration: PerAxis = (0.084, 0.041, 0.02, 0.011)
    """Change of velocity in one second, for someone who stands."""
    agility: PerAxis = (0.37, 0.16, 0.055, 0.067)
    """The same, added for each unit of speed."""
    first_speed: PerAxis = (0.71, 0.16, 0.04, 0.097)
    """Spread of a newcomer's velocity."""
    momentum_s: PerAxis = (22.0, 6.7, 1.7, 2.3)
    """Time in which an unobserved velocity fades."""
    top_trust: float = 0.1
    """0 takes a box of the wrong height to be wrong at both ends, and 0.5 only at the feet."""
    outlier_tail: float = 5.9
    """Lower it to let a stray detection move its track less."""
    learning_rate: float = 0.05
    """How fast noise and motion adapt to the stream, per match."""
    learning_target: float = 0.45
    """Mean squared error, in variances, at which they settle."""

    # Camera
    shake: float = 0.033
    """Least speed that the camera is taken to change by between frames. 0 turns the common shift off."""
    shake_memory_s: float = 1.4
    pan_gain: float = 0.66
    """Share of a common shift that is expected to repeat."""
    pan_momentum_s: float = 3.5
    jolt_cost: float = 5.5
    """Evidence needed to believe in a sudden jump of the whole view."""

    # Matching. Gains are log likelihood ratios, and a pair can match if its gain is positive.
    min_score: float = 0.12
    """Weaker detections are ignored."""
    gate: float = 7.0
    """Farthest match, in standard deviations."""
    tail: float = 9.5
    """Degrees of freedom of the errors. Lower it to forgive large ones."""
    size_weight: float = 0.82
    match_gain: float = 1.7
    """Raise it to continue tracks rather than start new ones."""
    score_gain: float = 4.0
    score_change_cost: float = 2.3
    youth_cost: float = 3.6
    absence_cost: float = 1.5
    exit_cost: float = 3.9
    appearance_weight: float = 1.0
    head_noise: float = 0.02
    """Error of a body's place when it is inferred from the head."""
    head_gain: float = 0.0

    # Lifetimes
    birth_score: float = 0.5
    confirm_evidence: float = 0.31
    """A track gets its ID when its scores above `evidence_score` add up to this."""
    evidence_score: float = 0.34
    crowding_cost: float = 0.79
    """Evidence that a newcomer lacks for overlapping another detection."""
    slow_evidence: float = 0.43
    """Evidence granted for each second between frames, since waiting then costs more."""
    tentative_s: float = 0.03
    """How long a track without an ID outlives its last detection."""
    lifetime_s: float = 6.0
    report_score: float = 0.35
    """A track whose recent scores are below this is held but not reported."""
    score_memory_s: float = 0.5

    # A prediction is reported while these terms add up to more than zero.
    coast_bias: float = -10.3
    coast_hits: float = 0.5
    coast_score: float = 6.5
    coast_cover: float = 2.7
    coast_overlap: float = 0.46
    coast_spread: float = 1.0
    coast_age: float = 0.3
    coast_outside: float = 6.9

    # The papers' rules
    min_overlap: float = 0.2
    max_distance_m: float = 1.9
    max_missed_frames: int = 0
    predict_score: float = 0.0
    """An unmatched track ends at once if its last score was below this."""

    def packed(self) -> np.ndarray:
        """As one record, which compiled code receives far faster than a tuple."""
        return np.array([tuple(self)], _RECORD)


_RECORD = np.dtype(
    [(name, (float, 4) if kind == PerAxis else kind) for name, kind in Settings.__annotations__.items()],
    align=True,
)

_BOXES = Settings(axes=4)
_FLOOR = Settings(
    axes=2,
    noise=(0.08, 0.08, 0.0, 0.0),
    drift=(0.09, 0.09, 0.0, 0.0),
    acceleration=(0.28, 0.28, 0.0, 0.0),
    agility=(0.2, 0.2, 0.0, 0.0),
    first_speed=(1.36, 1.36, 0.0, 0.0),
    momentum_s=(11.5, 11.5, 1.0, 1.0),
    weak_noise=1.6,
    outlier_tail=15.0,
    learning_rate=0.007,
    learning_target=0.59,
    shake=0.0,
    min_score=0.05,
    gate=4.0,
    tail=1.8,
    match_gain=5.5,
    score_gain=2.9,
    score_change_cost=0.9,
    youth_cost=1.6,
    absence_cost=1.1,
    exit_cost=6.3,
    confirm_evidence=0.45,
    evidence_score=0.43,
    crowding_cost=0.6,
    slow_evidence=0.41,
    tentative_s=0.09,
    lifetime_s=4.5,
    report_score=0.21,
    coast_bias=-4.6,
    coast_hits=0.15,
    coast_score=1.0,
    coast_cover=0.28,
    coast_overlap=0.0,
    coast_age=0.92,
    coast_outside=3.4,
)

BOX_PRESETS = {
    "default": _BOXES,
    "paper": _BOXES._replace(paper=True, shake=0.0, learning_rate=0.0, min_score=0.5, max_missed_frames=10),
}
FLOOR_PRESETS = {
    "default": _FLOOR,
    "paper": _FLOOR._replace(
        paper=True, learning_rate=0.0, report_score=0.0, min_score=0.3, max_missed_frames=2, predict_score=0.4
    ),
}
