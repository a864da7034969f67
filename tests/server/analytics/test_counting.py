import csv
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall import BoxDetections, FloorDetections
from footfall.errors import DroppedError, InputError
from footfall.images import read_image
from footfall.site import Area, Layout, Line, Site, load_layout
from footfall_server.analytics.anchors import outside_by
from tests.server.service.wire import metric
from tests.toys import picture, write_video

SQUARE = [(2, 0), (4, 0), (4, 2), (2, 2)]
FLOOR = Layout(
    zones=[Area(name="till", points_m=SQUARE)], lines=[Line(name="door", points_m=[(6, 0), (6, 2)])]
)
PIXELS = Layout(frame_px=(320, 240), lines=[Line(name="door", points_px=[(160, 240), (160, 0)])])


def walk(client, places, site=FLOOR):
    """At 10 fps. Each place is one person's, several people's, or nobody's."""
    frames = [FloorDetections(np.reshape(place, (-1, 2)), [0.9] * (np.size(place) // 2)) for place in places]
    with client.stream("walk", site=site) as stream:
        return list(stream.track_all((found, step / 10) for step, found in enumerate(frames)))


def along(*xs, y=1.0):
    return [
        (x, y) for start, end in pairwise(xs) for x in np.linspace(start, end, round(abs(end - start) * 10))
    ]


def events(results):
    return [(event.name, event.kind) for result in results for event in result.events]


def test_a_walk_there_and_back_is_counted_with_its_directions_and_dwell(client):
    results = walk(client, along(0, 8, 5))
    assert events(results) == [("till", "enter"), ("till", "exit"), ("door", "forward"), ("door", "backward")]
    assert results[30].zones["till"].dwell_s == {1: pytest.approx(1.0, abs=0.11)}
    till = results[-1].zones["till"]
    assert (till.occupancy, till.entries, till.exits, till.total_dwell_s) == (
        0,
        1,
        1,
        pytest.approx(2.2, abs=0.15),
    )


@pytest.mark.parametrize(("edge", "expected"), [(6, [("door", "forward")]), (2, [("till", "enter")])])
def test_someone_who_sways_on_an_edge_is_counted_once(client, edge, expected):
    sway = [(edge + 0.2 * np.sin(step / 3), 1) for step in range(100)]
    assert events(walk(client, along(edge - 1, edge) + sway + along(edge, edge + 1))) == expected


def test_passing_beside_a_line_or_vanishing_before_it_crosses_nothing(client):
    assert events(walk(client, along(5, 8, y=2.5))) == []
    assert events(walk(client, along(4.5, 5.9) + [()] * 30)) == []


def test_someone_who_is_lost_in_a_zone_leaves_it_with_the_time_that_they_were_seen(client):
    results = walk(client, [(3, 1)] * 21 + [()] * 80)
    assert [results[step].zones["till"].occupancy for step in (25, 35)] == [1, 0]
    assert [event.dwell_s for result in results for event in result.events] == [0, pytest.approx(2)]


def test_a_mask_hides_a_mannequin_and_keeps_someone_who_stands_still(client):
    site = Layout(masks=[Area(name="window", points_m=SQUARE)])
    assert walk(client, [[(3, 1), (4.5, 1)]] * 50, site)[-1].tracks.positions_m.tolist() == [[4.5, 1]]


def test_pixel_shapes_follow_a_resize_and_refuse_another_aspect(server, client):
    with client.stream("resized", site=PIXELS) as stream:
        for step in range(14):
            result = stream.track(picture((12 + step, 10), scale=1 + step // 4), step / 5)
        assert (result.lines["door"].forward, result.lines["door"].backward) == (1, 0)
        with pytest.raises(DroppedError, match="another aspect ratio"):
            stream.track(picture((26, 10))[:180], 3)
        assert metric(server, "footfall_line_crossings_total", stream="resized", direction="forward") == 1


def test_a_line_in_a_cameras_pixels_counts_floor_tracks(client, toy_site):
    camera = toy_site.cameras[0]
    ends = camera.project([(6, 3, 0), (6, 7, 0)])[0].tolist()
    site = Site(**dict(toy_site) | {"lines": [Line(name="door", camera="C1", points_px=ends)]})
    assert events(walk(client, along(4, 8, y=5), site)) == [("door", "forward")]


def test_a_shape_that_the_stream_cannot_use_is_named(client):
    with client.stream("boxes", site=FLOOR) as stream, pytest.raises(DroppedError, match="till is in metres"):
        stream.track(BoxDetections([[0, 0, 9, 20]], [0.9]), 0)


@given(st.integers(0, 2**32), st.integers(3, 12))
def test_the_distance_from_any_polygon_is_opencvs(seed, corners):
    random = np.random.default_rng(seed)
    polygon, points = random.integers(0, 50, (corners, 2)), random.uniform(-10, 60, (50, 2))
    expected = [
        max(0, -cv2.pointPolygonTest(polygon.astype(np.float32), point, True)) for point in points.tolist()
    ]
    assert outside_by(polygon.astype(float), points, 100) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('name = "a"\npoints_m = [[0, 0], [1, 1], [2, 2]]', "enclose no area"),
        ('name = "a"\npoints_m = [[0, 0], [1, 1]]', "give 3 to 256 points"),
        ('name = "a"', "either points_m or points_px"),
        ('name = "=cmd()"\npoints_m = [[0, 0], [1, 0], [1, 1]]', "letters and digits"),
    ],
)
def test_a_wrong_shape_is_named(tmp_path, text, cause):
    (tmp_path / "site.toml").write_text(f"[[zones]]\n{text}")
    with pytest.raises(InputError, match=cause):
        load_layout(tmp_path / "site.toml")


def test_track_writes_counts_and_a_heat_map(footfall, server, tmp_path):
    PIXELS.save(tmp_path / "site.toml")
    write_video(tmp_path / "walk.mp4", [picture((12 + step, 10)) for step in range(14)])
    outputs = "--counts=counts.csv", "--out=heat.png", "--out=seen.mp4"
    assert "door: 1 forward, 0 backward" in footfall(
        "track", "walk.mp4", "--server", server.address, "--site=site.toml", *outputs
    )
    (row,) = csv.DictReader((tmp_path / "counts.csv").read_text().splitlines())
    assert (row["name"], row["event"], row["forward"], row["backward"]) == ("door", "forward", "1", "0")
    heat = read_image(tmp_path / "heat.png").astype(int).sum(axis=2)
    assert heat[4 * 124, 4 * 130] > heat[4 * 200, 4 * 130] + 200
