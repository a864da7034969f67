import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall import BoxDetections
from footfall.results import Tracks
from footfall_server.detection.models import load_model
from footfall_server.detection.package import Package
from footfall_server.detection.tiling.merging import Sighting, merge
from footfall_server.detection.tiling.pyramid import Pyramid
from footfall_server.detection.tiling.scheduler import Scheduler

NO_HOLES = np.empty((0, 4))


def crowd(rng, count, size, shortest=32, tallest=3000):
    heights = np.exp(rng.uniform(np.log(shortest), np.log(min(tallest, *size)), count))
    extents = np.column_stack([heights * rng.uniform(0.25, 0.6, count), heights])
    corners = rng.uniform(size=(count, 2)) * (size - extents)
    return np.hstack([corners, corners + extents])


def seen_through(pyramid, window, boxes):
    """What a perfect detector reports: the part of each person that is in the window."""
    region = pyramid.regions[window]
    parts = boxes.clip(np.tile(region[:2], 2), np.tile(region[2:], 2))
    rows = np.flatnonzero((parts[:, 2:] > parts[:, :2]).all(axis=1))
    return rows, parts[rows]


def in_order(boxes):
    return boxes[np.lexsort(boxes.T)]


def standing(boxes):
    count = len(boxes)
    tracks = Tracks(np.arange(count), np.ones(count), np.ones(count, bool), np.zeros((count, 2)), boxes)
    return BoxDetections(boxes, np.ones(count)), tracks


@given(st.integers(0, 10**6), st.tuples(st.integers(200, 3000), st.integers(200, 2000)))
def test_anyone_of_any_size_anywhere_is_merged_into_exactly_one_box(seed, size):
    pyramid, boxes = Pyramid(size, (384, 384), 32), crowd(np.random.default_rng(seed), 25, size)
    sightings = {}
    for window in range(len(pyramid)):
        _, parts = seen_through(pyramid, window, boxes)
        sightings[window] = Sighting(BoxDetections(parts, np.full(len(parts), 0.9)), NO_HOLES)
    assert in_order(merge(pyramid, sightings).boxes) == pytest.approx(in_order(boxes))


def test_heads_and_embeddings_stay_with_their_bodies():
    size = 2500, 1500
    pyramid, boxes = Pyramid(size, (384, 384), 32), crowd(np.random.default_rng(1), 80, size, tallest=300)
    heads = np.hstack([boxes[:, :2], boxes[:, :2] + (boxes[:, 2:] - boxes[:, :2]) * (1, 0.2)])
    sightings = {}
    for window in range(len(pyramid)):
        rows, parts = seen_through(pyramid, window, boxes)
        head_rows, head_parts = seen_through(pyramid, window, heads)
        owners, scores = np.searchsorted(rows, head_rows), np.ones(len(rows))
        found = BoxDetections(parts, scores, boxes[rows], head_parts, np.ones(len(head_rows)), owners)
        sightings[window] = Sighting(found, NO_HOLES)
    merged = merge(pyramid, sightings)
    assert sorted(merged.head_owners) == list(range(80))
    assert merged.heads[:, :2] == pytest.approx(merged.boxes[merged.head_owners, :2])
    assert merged.embeddings == pytest.approx(merged.boxes)


def plans(scheduler, boxes, fps, frames):
    for frame in range(frames):
        plan = scheduler.plan(frame / fps, None)
        scheduler.learn(frame / fps, plan, *standing(boxes))
        yield plan


@pytest.mark.parametrize(("fps", "within"), [(0.5, 2), (2, 2), (7, 7), (12.5, 12), (30, 30)])
def test_an_empty_scene_is_swept_evenly_within_a_second_or_two_frames(fps, within):
    pyramid = Pyramid((8000, 4000), (384, 384), 32)
    _, *later = plans(Scheduler(pyramid), np.empty((0, 4)), fps, 4 * within)
    for start in range(len(later) - within + 1):
        assert len(np.unique(np.concatenate(later[start : start + within]))) == len(pyramid)
    assert max(map(len, later)) < 1.5 * len(pyramid) / within


def test_everyone_tracked_is_whole_in_a_window_and_fine_windows_go_only_where_people_are_small():
    rng, size = np.random.default_rng(2), (12_000, 8000)
    near = crowd(rng, 40, (12_000, 4000), shortest=400, tallest=900) + np.array([0, 4000, 0, 4000])
    boxes = np.vstack([crowd(rng, 40, (12_000, 1500), tallest=60), near])
    pyramid = Pyramid(size, (384, 384), 32)
    _, *later = plans(Scheduler(pyramid), boxes, 2, 62)
    for plan in later[:5]:
        assert np.any([pyramid.holds(window, boxes) for window in plan], axis=0).all()
    needless = (pyramid.levels < 2) & (pyramid.regions[:, 1] > 5000)
    assert np.mean([needless[plan].sum() for plan in later]) < needless.sum() / 40
    assert len(np.unique(np.concatenate(later))) == len(pyramid)


def test_change_draws_a_look_and_a_change_of_exposure_does_not():
    def second_plan(change):
        scheduler, overview = Scheduler(pyramid), np.full((500, 1000, 3), 100, np.uint8)
        scheduler.learn(0, scheduler.plan(0, overview), *standing(np.empty((0, 4))))
        return set(scheduler.plan(0.01, change(overview.copy())).tolist())

    def arrive(overview):
        overview[300:312, 700:705] = 200
        return overview

    pyramid = Pyramid((4000, 2000), (384, 384), 32)
    still = second_plan(lambda overview: overview)
    (window,) = second_plan(arrive) - still
    assert pyramid.holds(window, np.array([[2800.0, 1200, 2820, 1248]])).all()
    assert second_plan(lambda overview: overview + 60) == still


def test_a_padded_batch_of_tiles_gives_what_they_give_one_by_one(toy_models):
    detector = load_model(Package.load(toy_models / "blocks"), "cpu")
    images = [np.zeros((256, 256, 3), np.uint8), np.zeros((100, 200, 3), np.uint8)]
    images[0][50:90, 10:30] = images[1][20:60, 100:120] = 255
    regions = np.array([[0, 0, 256, 256], [1000, 2000, 1400, 2200]])
    detector.tile_batch = 3
    first, second = detector.detect_tiles(images, regions)
    assert first.boxes.tolist() == [[10, 50, 30, 90]]
    assert second.boxes.tolist() == [[1200, 2040, 1240, 2120]]
