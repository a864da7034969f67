"""Which frames to score.

Most formats have no row for an empty frame, so it looks like one that was never labelled or never tracked.
Where the difference matters and the files do not settle it, we ask.
"""

from typing import Literal

import numpy as np

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.files import Table

_FEW_GAPS = 2
_SHARE_OF_GAPS = 0.25
_FEW_FRAMES = 10
_SMALL_SHARE = 0.05


def frames_to_score(
    truth: Table,
    tracks: Table,
    span: FrameRange | None = None,
    on: Literal["all", "labelled", "tracked"] | None = None,
) -> np.ndarray:
    """The frames that count, out of those that either table has."""
    truth_frames, track_frames = truth.frame_numbers, tracks.frame_numbers
    frames = np.union1d(truth_frames, track_frames)
    if span:
        frames = frames[(frames >= span.first) & (frames <= span.last)]
    in_truth = np.isin(frames, truth_frames)
    if not in_truth.any():
        found = f"frames {describe(truth_frames)}, none in {span}" if len(truth_frames) else "no rows"
        raise InputError(f"the truth has {found}")
    if on == "all":
        return frames
    if on == "labelled" or not len(track_frames):
        return frames[in_truth]

    # Truth at a regular step is taken to be labelled at every such step, also where it has no rows.
    step = _regular_step(truth_frames) if truth.listed_frames is None else None
    frames = frames[in_truth if step is None else (frames - truth_frames[0]) % step == 0]
    if not np.isin(frames, track_frames).any() and not (span and on is None):
        raise InputError(
            f"the truth has frames {describe(truth_frames)} and the tracks {describe(track_frames)}, "
            "with none in common"
        )
    inside = (frames >= track_frames[0]) & (frames <= track_frames[-1])
    skipped = inside & _skipped(frames, tracks)
    if on == "tracked" or tracks.listed_frames is not None:
        frames = frames[~skipped if span and on is None else inside & ~skipped]
    elif _many(skipped):
        raise InputError(
            f"the tracks are only on frames {describe(track_frames)}: give --on tracked to score those, "
            "or --on labelled to count the frames between as missed"
        )
    elif not span and _many(~inside):
        raise InputError(
            f"the truth has frames {describe(truth_frames)}, but the tracks only {describe(track_frames)}: "
            f"give --frames {track_frames[0]}:{track_frames[-1]} to score those, "
            f"or --frames {truth_frames[0]}:{truth_frames[-1]} to count the rest as missed"
        )
    if not span and _many(unlabelled := np.isin(frames, tracks.frames) & ~np.isin(frames, truth_frames)):
        raise InputError(
            f"{unlabelled.sum()} frames in {describe(frames[unlabelled])} have tracks but no truth: give "
            "--frames or --on labelled if they were not labelled, or --on all if nobody is in them"
        )
    return frames


def describe(frames: np.ndarray) -> str:
    step = _regular_step(frames)
    return f"{frames[0]}:{frames[-1]}" + (f" in steps of {step}" if step and step > 1 else "")


def _regular_step(frames: np.ndarray) -> int | None:
    """The step that most of the frames take, if every frame stands on it."""
    steps = np.diff(frames)
    if not len(steps):
        return 1
    step = int(np.gcd.reduce(steps))
    gaps = np.count_nonzero(steps != step)
    return step if step in steps and gaps <= max(_FEW_GAPS, _SHARE_OF_GAPS * len(steps)) else None


def _skipped(frames: np.ndarray, tracks: Table) -> np.ndarray:
    """Which frames the tracker was evidently not given."""
    track_frames = tracks.frame_numbers
    if tracks.listed_frames is not None:
        return ~np.isin(frames, track_frames)
    return (frames - track_frames[0]) % (_regular_step(track_frames) or 1) != 0


def _many(doubtful: np.ndarray) -> bool:
    """More than a tracker's slow start or late end explains."""
    return doubtful.sum() > max(_FEW_FRAMES, _SMALL_SHARE * len(doubtful))
