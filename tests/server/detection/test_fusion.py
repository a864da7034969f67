import numpy as np
import pytest
from scipy.spatial.distance import cdist

from footfall import BoxDetections, Client, local_server
from footfall.images import encode_jpeg
from footfall.site import Area, Camera, Fisheye, Floor, Site
from footfall_server.detection.fusion.disagreement import Disagreement
from footfall_server.detection.fusion.rig import Rig
from footfall_server.simulation import plaza_scene, plaza_site
from footfall_server.tracking import FloorTracker

SITE = plaza_site()
PEOPLE = np.array([(5, 4), (5.8, 4.3), (8, 6), (11, 8.5), (10, 3), (4, 9), (12, 5)])


def boxes_of(camera, people, statures_m=1.72, lowest_m=0.0):
    """Of upright cylinders, from `lowest_m` up, cut off by the image."""
    boxes = []
    for place, stature_m in zip(people, np.broadcast_to(statures_m, len(people)), strict=True):
        rings = [(0.15, lowest_m), (0.3, 0.7 * stature_m), (0.05, stature_m)]
        points = [
            (*(place + radius * np.array([np.cos(a), np.sin(a)])), z) for radius, z in rings for a in range(7)
        ]
        pixels, valid = camera.project(points)
        if valid.all() and camera.sees(points).mean() > 0.3:
            boxes.append([*pixels.min(axis=0), *pixels.max(axis=0)])
    boxes = np.reshape(boxes, (-1, 4)).clip(0, (camera.width_px, camera.height_px) * 2)
    return BoxDetections(boxes, np.full(len(boxes), 0.9))


def assert_finds(site, views, people, within_m=0.2):
    fused = Rig(site).fuse(views)
    found = fused.positions_m[fused.scores >= 0.5]
    assert len(found) == len(people)
    assert cdist(people, found).min(axis=1).max() < within_m


def test_children_and_tall_people_are_each_found_once():
    statures_m = np.linspace(1.1, 2.05, len(PEOPLE))
    assert_finds(SITE, [boxes_of(camera, PEOPLE, statures_m) for camera in SITE.cameras], PEOPLE)


def test_hidden_feet_do_not_push_people_away():
    views = [
        boxes_of(camera, PEOPLE, lowest_m=lowest_m)
        for camera, lowest_m in zip(SITE.cameras, (0.8, 0.6, 0, 0.9), strict=True)
    ]
    assert_finds(SITE, views, PEOPLE)


def test_feet_below_the_image_are_placed_by_the_other_view():
    cameras = SITE.cameras[0].cropped(0, 0, 640, 200), SITE.cameras[1]
    site = SITE.model_copy(update={"cameras": cameras})
    views = [boxes_of(camera, PEOPLE[:1]) for camera in cameras]
    assert views[0].boxes[0, 3] == 200
    assert_finds(site, views, PEOPLE[:1])


def test_one_camera_is_enough_and_a_missing_one_is_no_evidence():
    assert_finds(SITE, [boxes_of(SITE.cameras[0], PEOPLE), None, None, None], PEOPLE, 0.3)


def test_a_box_that_the_other_cameras_deny_is_nobody():
    views = [boxes_of(camera, PEOPLE[2:3] if index == 0 else []) for index, camera in enumerate(SITE.cameras)]
    assert not (Rig(SITE).fuse(views).scores >= 0.5).any()


def test_a_fisheye_on_the_ceiling_finds_people_all_round():
    lens = {"focal_px": (300, 300), "centre_px": (479.5, 479.5), "lens": Fisheye()}
    camera = Camera(
        name="top", width_px=960, height_px=960, position_m=(0, 0, 4), heading_deg=0, tilt_down_deg=90, **lens
    )
    people = np.array([(3, 0), (-3, 0.01), (0, 2.5), (-2, -2), (2, -2.5)])
    site = Site(floor=Floor(x_m=(-5, 5), y_m=(-5, 5)), cameras=[camera])
    assert_finds(site, [boxes_of(camera, people)], people, 0.4)


def test_one_id_from_one_view_through_their_overlap_into_the_other():
    cameras = tuple(
        SITE.cameras[0].model_copy(update={"name": name, "position_m": (x_m, -2, 3), "heading_deg": 90})
        for name, x_m in (("left", 4), ("right", 12))
    )
    rig, tracker, seen_by = Rig(SITE.model_copy(update={"cameras": cameras})), FloorTracker(), []
    for step, x_m in enumerate(np.arange(1, 15, 0.2)):
        fused = rig.fuse([boxes_of(camera, np.array([(x_m, 5)])) for camera in cameras])
        assert tracker.update(fused.positions_m, fused.scores, step / 6).ids.tolist() == [1]
        seen_by.append(tuple(fused.chosen[0] >= 0))
    assert set(seen_by) == {(True, False), (True, True), (False, True)}


@pytest.mark.parametrize("angle", [None, "heading_deg", "tilt_down_deg", "roll_deg"])
def test_a_camera_turned_by_three_degrees_is_named_and_no_other(angle):
    real = list(SITE.cameras)
    if angle:
        real[2] = real[2].model_copy(update={angle: getattr(real[2], angle) + 3})
    rig, random = Rig(SITE), np.random.default_rng(0)
    disagreement = Disagreement(rig)
    for step in range(25):
        people = PEOPLE + random.uniform(-1.5, 1.5, 2)
        disagreement.add(step / 4, [True] * 4, rig.fuse([boxes_of(camera, people) for camera in real]))
    assert disagreement.suspects == (("northeast",) if angle else ())
    assert (max(disagreement.metres.values()) > 0.12) == bool(angle)


def test_a_server_fuses_a_box_detectors_views_and_gives_each_track_its_boxes():
    scene = plaza_scene(1, people=10)
    scene.advance(5)
    masked = SITE.model_copy(update={"masks": (Area(name="all", points_m=[(-1, -1), (40, -1), (-1, 40)]),)})
    with local_server("crowd") as server, Client(server.address) as client:
        with client.stream("fused", site=SITE) as stream:
            for step in range(3):
                scene.advance(0.1)
                result = stream.track(scene.jpegs() | {"southeast": b"junk"}, step / 10)
        with client.stream("masked", site=masked) as stream:
            assert not stream.track({"southwest": encode_jpeg(scene.images()["southwest"])}, 0).tracks
    truth_m = scene.truth()[1]
    assert (cdist(truth_m, result.tracks.positions_m).min(axis=1) < 0.5).mean() > 0.7
    assert result.missing_cameras == ("southeast",)
    boxes = [track.view_boxes["northwest"] for track in result.tracks if "northwest" in track.view_boxes]
    assert np.median(cdist(boxes, scene.view(SITE.cameras[3]).boxes, "chebyshev").min(axis=1)) < 5
