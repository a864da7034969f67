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
    noise: PerAxis = (0.02, 0.02, 0.08, 0.04)
    """A confident detection's error. Raise it for smoother tracks."""
    weak_noise: float = 2.0
    """How much that error grows as the score falls to 0."""
    drift: PerAxis = (0.03, 0.02, 0.1, 0.05)
    """Wander in one second that velocity does not explain."""
    acceleration: PerAxis = (0.08, 0.03, 0.02, 0.02)
    """Change of velocity in one second, for someone who stands."""
    agility: PerAxis = (0.3, 0.08, 0.05, 0.05)
    """The same, added for each unit of speed."""
    first_speed: PerAxis = (0.5, 0.12, 0.08, 0.08)
    """Spread of a newcomer's velocity."""
    momentum_s: PerAxis = (10.0, 5.0, 1.0, 2.0)
    """Time in which an unobserved velocity fades."""
    top_trust: float = 0.2
    """0 takes a box of the wrong height to be wrong at both ends, and 0.5 only at the feet."""
    outlier_tail: float = 8.0
    """Lower it to let a stray detection move its track less."""
    learning_rate: float = 0.01
    """How fast noise and motion adapt to the stream, per match."""
    learning_target: float = 0.8
    """Mean squared error, in variances, at which they settle."""

    # Camera
    shake: float = 0.05
    """Least speed that the camera is taken to change by between frames. 0 turns the common shift off."""
    shake_memory_s: float = 1.0
    pan_gain: float = 0.3
    """Share of a common shift that is expected to repeat."""
    pan_momentum_s: float = 1.0
    jolt_cost: float = 6.0
    """Evidence needed to believe in a sudden jump of the whole view."""

    # Matching. Gains are log likelihood ratios, and a pair can match if its gain is positive.
    min_score: float = 0.1
    """Weaker detections are ignored."""
    gate: float = 6.0
    """Farthest match, in standard deviations."""
    tail: float = 5.0
    """Degrees of freedom of the errors. Lower it to forgive large ones."""
    size_weight: float = 1.0
    match_gain: float = 0.0
    """Raise it to continue tracks rather than start new ones."""
    score_gain: float = 4.0
    score_change_cost: float = 1.0
    youth_cost: float = 2.0
    absence_cost: float = 1.0
    exit_cost: float = 1.0
    appearance_weight: float = 1.0
    head_noise: float = 0.02
    """Error of a body's place when it is inferred from the head."""
    head_gain: float = 0.0

    # Lifetimes
    birth_score: float = 0.5
    confirm_evidence: float = 0.3
    """A track gets its ID when its scores above `evidence_score` add up to this."""
    evidence_score: float = 0.4
    crowding_cost: float = 0.5
    """Evidence that a newcomer lacks for overlapping another detection."""
    slow_evidence: float = 0.5
    """Evidence granted for each second between frames, since waiting then costs more."""
    tentative_s: float = 0.1
    """How long a track without an ID outlives its last detection."""
    lifetime_s: float = 4.0
    report_score: float = 0.2
    """A track whose recent scores are below this is held but not reported."""
    score_memory_s: float = 0.5

    # A prediction is reported while these terms add up to more than zero.
    coast_bias: float = -5.0
    coast_hits: float = 0.5
    coast_score: float = 1.0
    coast_cover: float = 2.0
    coast_overlap: float = 1.0
    coast_spread: float = 1.0
    coast_age: float = 1.0
    coast_outside: float = 10.0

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
    noise=(0.12, 0.12, 0.0, 0.0),
    drift=(0.1, 0.1, 0.0, 0.0),
    acceleration=(0.4, 0.4, 0.0, 0.0),
    agility=(0.3, 0.3, 0.0, 0.0),
    first_speed=(0.8, 0.8, 0.0, 0.0),
    momentum_s=(4.0, 4.0, 1.0, 1.0),
    shake=0.0,
    min_score=0.3,
    match_gain=6.0,
    confirm_evidence=0.1,
    lifetime_s=3.0,
    coast_bias=-3.0,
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
