import numpy as np
import pytest

from footfall_models.adapt.cleaning import Seen, clean
from footfall_models.adapt.plan import CLIP_FRAMES, choose_frames


@pytest.fixture(params=["boxes", "floor"])
def cleaned(request):
    """A walker, and for some frames something far away. Scores of 0 are misses."""

    def place(x_m):
        return [60 * x_m, 0, 60 * x_m + 40, 100] if request.param == "boxes" else [x_m, 0]

    def run(walker_scores, strays=()):
        frames = []
        for step, score in enumerate(walker_scores):
            rows = [(*place(step / 5), score)] * bool(score) + [
                (*place(30), one) for at, one in strays if at == step
            ]
            table = np.reshape(rows, (-1, len(place(0)) + 1))
            frames.append(Seen(step / 5, table[:, :-1], table[:, -1]))
        labels = clean(frames)
        assert all(
            one.people == pytest.approx(np.array([place(step / 5)]))
            for step, one in enumerate(labels)
            if len(one.people)
        )
        return [len(one.people) for one in labels], [len(one.doubtful) for one in labels]

    return run


def test_short_gaps_are_filled_and_weak_sightings_between_good_ones_kept(cleaned):
    assert cleaned([0.9] * 5 + [0, 0] + [0.9, 0.3] + [0.9] * 5) == ([1] * 14, [0] * 14)


def test_a_long_gap_and_a_fading_end_are_ignored(cleaned):
    people, doubtful = cleaned([0.9] * 10 + [0] * 9 + [0.9] * 10 + [0.3])
    assert people == [1] * 10 + [0] * 9 + [1] * 10 + [0]
    assert doubtful == [1 - one for one in people]


@pytest.mark.parametrize(("score", "ignored"), [(0.6, 0), (0.95, 1)])
def test_a_flicker_is_never_a_label(cleaned, score, ignored):
    assert cleaned([0.9] * 7, [(3, score)]) == ([1] * 7, [0, 0, 0, ignored, 0, 0, 0])


def test_an_hour_is_sampled_in_clips_and_a_minute_in_full():
    assert choose_frames(range(1, 401), 7, 1000) == list(range(1, 401))
    clips = np.reshape(choose_frames(range(1, 90_001), 25, 600), (-1, CLIP_FRAMES))
    assert (clips.size, set(np.diff(clips).flat), clips[0, 0], clips[-1, -1] > 89_990) == (600, {8}, 1, True)
