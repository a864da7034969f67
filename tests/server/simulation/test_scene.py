import cv2
import numpy as np
import pytest
from scipy.spatial.distance import pdist

from footfall.files import read_table
from footfall.images import read_image
from footfall.site import Fisheye, Site, Tsai
from footfall_server.simulation import Scene, plaza_scene, plaza_site, write_dataset

CAMERA = plaza_site().cameras[0]


def one_camera_site(**change):
    return Site(floor=plaza_site().floor, cameras=(CAMERA.model_copy(update=change),))


def test_a_seed_fixes_the_scene_however_often_it_is_looked_at():
    first, again, other = plaza_scene(1), plaza_scene(1), plaza_scene(2)
    again.view(CAMERA)
    for scene in first, again, other:
        scene.advance(1)
    np.testing.assert_array_equal(first.truth()[1], again.truth()[1])
    np.testing.assert_array_equal(first.view(CAMERA).image, again.view(CAMERA).image)
    assert (first.view(CAMERA).image != other.view(CAMERA).image).mean() > 0.5


def test_people_come_and_go_at_a_walk_and_keep_apart():
    scene, before, everyone, counts, gaps_m = plaza_scene(3), {}, set(), [], []
    for _ in range(600):
        scene.advance(0.1)
        ids, positions_m = scene.truth()
        for person, position_m in zip(ids, positions_m, strict=True):
            if person in before:
                assert np.linalg.norm(position_m - before[person]) < 0.25
            elif before:
                assert np.minimum(position_m, (16, 12) - position_m).min() < 0.25, (
                    "appeared away from the edge"
                )
        before = dict(zip(ids, positions_m, strict=True))
        everyone.update(ids)
        counts.append(len(ids))
        gaps_m.append(pdist(positions_m).min())
    assert 20 <= np.mean(counts) <= 30
    assert len(everyone) > 2 * max(counts)
    assert min(gaps_m) > 0.4


@pytest.mark.parametrize(
    "change",
    [{}, {"mirrored": True}, {"lens": Tsai(kappa=0.2)}, {"lens": Fisheye(), "focal_px": (190, 190)}],
    ids=["pinhole", "mirrored", "tsai", "fisheye"],
)
def test_boxes_stand_on_the_true_positions(change):
    scene = Scene(one_camera_site(**change), 30, seed=4)
    camera = scene.site.cameras[0]
    view, (ids, positions_m) = scene.view(camera), scene.truth()
    _, in_view, in_truth = np.intersect1d(view.ids, ids, return_indices=True)
    boxes, heads = view.boxes[in_view], view.head_boxes[in_view]
    feet, _ = camera.project(np.insert(positions_m[in_truth], 2, 0, axis=1))
    margin = 0.08 * (boxes[:, 3] - boxes[:, 1])
    assert len(boxes) > 15
    assert ((boxes[:, 0] - margin < feet[:, 0]) & (feet[:, 0] < boxes[:, 2] + margin)).all()
    assert (np.abs(boxes[:, 3] - feet[:, 1]) < 2.5 * margin).all()
    assert (heads[:, :2] >= boxes[:, :2]).all()
    assert (heads[:, 3] < boxes[:, 1] + 0.3 * (boxes[:, 3] - boxes[:, 1])).all()


def test_a_box_fits_the_pixels_drawn(monkeypatch):
    monkeypatch.setattr("footfall_server.simulation.sprites.SHADOW_TINT", np.zeros(3, np.float32))
    view, empty = (Scene(one_camera_site(), people, seed=5).view(CAMERA) for people in (1, 0))
    left, top, width, height = cv2.boundingRect((view.image != empty.image).any(axis=2).astype(np.uint8))
    np.testing.assert_allclose(view.boxes, [(left, top, left + width, top + height)], atol=1)
    assert view.visibility.tolist() == [1]
    assert empty.boxes.shape == (0, 4)


def test_only_people_behind_others_are_hidden():
    view = Scene(one_camera_site(), 80, seed=6).view(CAMERA)
    boxes = view.boxes
    overlaps = (
        np.minimum(boxes[:, None, 2:], boxes[:, 2:]) > np.maximum(boxes[:, None, :2], boxes[:, :2])
    ).all(-1)
    nearest = boxes[:, 3] > np.where(overlaps, boxes[:, 3], 0).max(axis=1) - 1e-9
    clear_of_walls = boxes[:, 3] > 190
    assert view.visibility[nearest & clear_of_walls].min() > 0.95
    assert 0 <= view.visibility.min() < 0.3


def test_a_written_dataset_reads_back(tmp_path):
    site, folder = one_camera_site(), tmp_path / "set"
    write_dataset(folder, (Scene(site, 10, seed) for seed in (0, 1)), frames_per_scene=2, interval_s=0.5)
    truth, last = read_table(folder / "truth.csv"), Scene(site, 10, 1)
    last.advance(1.0)
    assert Site.load(folder / "site.toml") == site
    assert set(truth.ids[truth.frames <= 2]).isdisjoint(truth.ids[truth.frames > 2])
    np.testing.assert_allclose(truth.positions_m[truth.frames == 4], last.truth()[1], atol=1e-3)
    assert cv2.PSNR(read_image(folder / "Image_subsets/southwest/4.jpg"), last.view(CAMERA).image) > 28
