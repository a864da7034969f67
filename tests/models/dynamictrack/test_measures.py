"""The loss and the metrics, against values worked out without them."""

import math
from itertools import product

import numpy as np
import pytest
import torch

from footfall_models.dynamictrack.data.labels import BODY, NO_BOX, Labels
from footfall_models.dynamictrack.embedding_loss import NOBODY, Tagged, embedding_loss, pull_and_push
from footfall_models.dynamictrack.metrics import EXCUSED, FALSE, Ranking, match, well_paired
from footfall_server.detection.tags import Detected, pair_by_tags


def tagged(tags, people, places):
    return Tagged(
        *(torch.tensor(np.array([part])) for part in (np.float32(tags), people, np.float32(places)))
    )


def test_pull_and_push_of_three_boxes():
    boxes = tagged([[0, 0], [0.3, 0.4], [0, 1]], [0, 0, 1], [[0, 0], [0.5, 0], [9, 9]])
    pull, push = pull_and_push(boxes, boxes, weigh_by_distance=True)
    assert pull.item() == pytest.approx(2 * 0.25 * math.exp(0.5) / 9)
    assert push.item() == pytest.approx(2 * ((2 - 1) ** 2 + (2 - math.hypot(0.3, 0.6)) ** 2) / 9)


def test_the_whole_loss_equals_the_papers_sums_and_ignores_padding():
    random = np.random.default_rng(0)
    bodies, heads = (
        [(random.normal(0, 0.6, 4), person, random.uniform(0, 0.7, 2)) for person in people]
        for people in ([0, 0, 1, 2, 2], [0, 1, 1, 3])
    )
    expected = 0.0
    for ones, others, weight in (bodies, bodies, 1.0), (heads, heads, 1.0), (bodies, heads, 1.5):
        for (tag, person, place), (other_tag, other_person, other_place) in product(ones, others):
            gap, nearness = (
                math.dist(tag, other_tag),
                math.exp(math.dist(place, other_place)) if ones is others else 1,
            )
            term = nearness * gap**2 if person == other_person else max(0, 2 - gap) ** 2
            expected += weight * term / (len(ones) * len(others))
    padding = [(np.ones(4), NOBODY, np.ones(2))]
    parts = (tagged(*zip(*(part + padding), strict=True)) for part in (bodies, heads))
    assert embedding_loss(*parts).item() == pytest.approx(expected, rel=1e-5)


def test_tags_pair_heads_that_position_cannot_tell_apart():
    boxes, heads = (
        np.array([[0, 0, 40, 100.0], [4, 0, 44, 100]]),
        np.array([[12, 0, 28, 16.0], [16, 0, 32, 16], [300, 0, 316, 16]]),
    )
    bodies = Detected(boxes, np.ones(2), np.array([[0.0], [3]]))
    assert pair_by_tags(bodies, Detected(heads, np.ones(3), np.array([[2.8], [0.1], [0]]))).tolist() == [
        1,
        0,
        -1,
    ]


def test_a_weak_duplicate_does_not_take_a_bodys_head():
    bodies = Detected(np.array([[0, 0, 40, 100.0]] * 2), np.array([0.1, 0.9]), np.array([[0.0], [0.3]]))
    assert pair_by_tags(
        bodies, Detected(np.array([[12, 0, 28, 16.0]]), np.ones(1), np.zeros((1, 1)))
    ).tolist() == [1]


def test_matching_takes_each_person_once_and_excuses_what_is_ignored():
    body, head = (0, 0, 10, 30), (3, 0, 7, 4)
    labels = Labels.of([(body, head), ((50, 0, 90, 90), NO_BOX)], [(True, True), (False, False)])
    rows = match(np.array([body, body, (60, 10, 70, 40)], float), np.array([0.6, 0.9, 0.8]), labels, BODY)
    assert rows.tolist() == [FALSE, 0, EXCUSED]
    assert well_paired(rows, np.array([head], float), np.array([1]), labels).tolist() == [False, True, False]
    assert not well_paired(rows, np.array([head], float), np.array([0]), labels).any()


def test_average_precision_and_miss_rate():
    ranking = Ranking(
        np.array([0.9, 0.8, 0.7, 0.6]), np.array([True, False, True, True]), people=4, images=10
    )
    assert ranking.average_precision() == pytest.approx(100 * (1 + 0.75 + 0.75) / 4)
    # One false detection in ten images is allowed at five of the nine points.
    assert ranking.miss_rate() == pytest.approx(100 * (0.75**4 * 0.25**5) ** (1 / 9))
