import itertools

import cv2
import numpy as np
import pytest

from footfall.errors import LimitError
from footfall_server.simulation import gigapixel_scene, plaza_scene, sprites, training_cuts


@pytest.fixture(scope="module")
def vast():
    return gigapixel_scene(seed=8).shot()


@pytest.fixture(scope="module")
def everyone(vast):
    return vast.sightings()


def test_cuts_join_without_a_seam():
    shot = plaza_scene(7).shot()
    across = shot.view((100, 50, 600, 350))
    for left, right in itertools.pairwise((100, 213, 410, 600)):
        part = shot.view((left, 50, right, 350))
        assert (cv2.absdiff(part.image, across.image[:, left - 100 : right - 100]) > 8).mean() < 0.001
        assert len(part.ids)
        np.testing.assert_allclose(
            part.boxes + (left - 100, 0) * 2, across.boxes[np.isin(across.ids, part.ids)]
        )


def test_a_reduced_cut_is_the_full_one_reduced(vast, everyone):
    left, top = everyone.boxes[np.argsort(everyone.boxes[:, 3])[-400], :2].astype(int) - 200
    box = left, top, left + 1024, top + 1024
    full, quarter = vast.view(box), vast.view(box, (256, 256))
    reduced = cv2.resize(full.image, (256, 256), interpolation=cv2.INTER_AREA)
    assert cv2.PSNR(quarter.image, reduced) > 30 > cv2.PSNR(quarter.image, np.roll(reduced, 1, axis=1))
    np.testing.assert_allclose(quarter.boxes * 4, full.boxes[np.isin(full.ids, quarter.ids)])
    np.testing.assert_allclose(full.boxes + box[:2] * 2, everyone.boxes[np.isin(everyone.ids, full.ids)])


def test_a_shot_outlasts_the_scenes_steps_and_the_background_stands_still():
    scene = gigapixel_scene(seed=1, people=20, size=(4000, 2250))
    whole, before = (0, 0, 4000, 2250), scene.shot()
    first = before.cut(whole, (640, 360))
    scene.advance(1)
    np.testing.assert_array_equal(before.cut(whole, (640, 360)), first)
    assert 0 < (scene.shot().cut(whole, (640, 360)) != first).mean() < 0.15


def test_sizes_range_as_in_a_gigapixel_video(everyone):
    smallest, tallest = np.percentile(everyone.boxes[:, 3] - everyone.boxes[:, 1], [1, 99.5])
    assert len(everyone.ids) > 3900
    assert 50 < smallest < 70
    assert 17 < tallest / smallest < 25


def test_a_cut_draws_only_its_own_people(vast, monkeypatch):
    drawn, fill = [], sprites.fill_capsules
    monkeypatch.setattr(
        sprites, "fill_capsules", lambda *arrays: drawn.append(len(arrays[2])) or fill(*arrays)
    )
    view = vast.view((13_000, 1_500, 14_024, 2_524))
    assert 0 < len(view.ids) <= sum(drawn) < 100
    with pytest.raises(LimitError, match="tiles of mast"):
        vast.view()


def test_heads_show_more_often_than_bodies_but_not_always():
    shot = gigapixel_scene(seed=2, people=300, size=(4000, 2250), mast_m=4, knot=30).shot()
    view = shot.view(size=(2000, 1125))
    inside = ((view.boxes[:, :2] > 0) & (view.boxes[:, 2:] < (2000, 1125))).all(axis=1)
    whole, head = view.visibility[inside], view.head_visibility[inside]
    assert head[whole == 1].min() > 0.9
    assert head[whole < 0.02].max() < 0.5
    assert head.mean() > whole.mean() + 0.1


def test_training_cuts_hold_people_of_the_size_asked_for():
    cuts = list(itertools.islice(training_cuts(0, (160, 128), heights_px=(40, 60)), 40))
    heights_px = [cut.boxes[:, 3] - cut.boxes[:, 1] for cut in cuts]
    assert {cut.image.shape for cut in cuts} == {(128, 160, 3)}
    assert sum(((heights > 39) & (heights < 61)).any() for heights in heights_px) > 28
