import json
import shutil

import cv2
import numpy as np
import pytest

from footfall.errors import InputError
from footfall.site import import_site


def feet_px(boxes_xyxy):
    return np.stack([boxes_xyxy[:, [0, 2]].mean(axis=1), boxes_xyxy[:, 3]], axis=1)


def on_floor(positions_m):
    return np.insert(positions_m, 2, 0, axis=1)


def assert_people_stand_in_their_boxes(camera, positions_m, boxes, tolerance):
    """`tolerance` is the median error across and down, in box heights."""
    whole = ((boxes[:, :2] > 0) & (boxes[:, 2:] < (camera.width_px - 1, camera.height_px - 1))).all(axis=1)
    pixels, valid = camera.project(on_floor(positions_m[whole]))
    errors = np.abs(pixels - feet_px(boxes[whole])) / (boxes[whole, 3] - boxes[whole, 1])[:, None]
    assert len(errors) > 20
    assert valid.all()
    assert (np.median(errors, axis=0) < tolerance).all()


def test_terrace_truth_lands_on_its_boxes(data):
    site = import_site(data / "Terrace")
    truth = {(f, i): xy for f, i, *xy in np.loadtxt(data / "Terrace/truth.csv", delimiter=",", skiprows=1)}
    assert site.camera_names == ("C1", "C2", "C3", "C4")
    assert site.floor.contains(np.array(list(truth.values()))).all()
    for camera in site.cameras:
        rows = np.loadtxt(data / f"Terrace/boxes/{camera.name}.txt", delimiter=",")
        rows = rows[[(frame, person) in truth for frame, person in rows[:, :2]]]
        positions_m = np.array([truth[frame, person] for frame, person in rows[:, :2]])
        boxes = np.hstack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]])
        assert (camera.width_px, camera.height_px) == (360, 288)
        # Positions lie on a 25 cm grid, and a box ends at the nearer toe.
        assert_people_stand_in_their_boxes(camera, positions_m, boxes, (0.06, 0.06))


def test_pets_boxes_land_on_their_floor_positions(data):
    site = import_site(data / "PETS2009")
    rows = np.loadtxt(data / "PETS2009/gt.txt", delimiter=",")
    # MOTChallenge counts pixels from 1, and worked the positions out from whole pixels.
    positions_m, valid = site.cameras[0].to_floor(rows[:, 2:4] + rows[:, 4:6] * (0.5, 1) - 1.5)
    assert valid.all()
    assert site.floor.contains(rows[:, 7:9]).all()
    assert np.median(np.linalg.norm(positions_m - rows[:, 7:9], axis=1)) < 0.03


def test_pets_view_6_is_stretched_like_its_video(data):
    camera = import_site(data / "PETS2009").cameras[1]
    assert (camera.width_px, camera.height_px) == (768, 576)
    assert camera.focal_px[0] / camera.focal_px[1] == pytest.approx(768 / 720)


@pytest.mark.parametrize(
    ("name", "cameras", "columns", "origin_m"),
    [("Wildtrack", 7, 480, (-3, -9)), ("MultiviewX", 6, 1000, (0, 0))],
)
def test_annotated_positions_land_on_their_boxes(data, name, cameras, columns, origin_m):
    site = import_site(data / name)
    paths = sorted((data / name / "annotations_positions").iterdir())[:40]
    people = [person for path in paths for person in json.loads(path.read_text())]
    cells = np.array([divmod(person["positionID"], columns)[::-1] for person in people])
    positions_m = origin_m + cells * 0.025
    assert len(site.cameras) == cameras
    assert site.floor.contains(positions_m).all()
    for view, camera in enumerate(site.cameras):
        boxes = np.array(
            [[p["views"][view][key] for key in ("xmin", "ymin", "xmax", "ymax")] for p in people]
        )
        # People lean in perspective, so their feet are not under the middle of their boxes.
        assert_people_stand_in_their_boxes(camera, positions_m, boxes, (0.07, 0.01))


@pytest.fixture
def renamed(data, tmp_path):
    shutil.copytree(
        data / "MultiviewX/calibrations", tmp_path / "Térrace/calibrations", copy_function=shutil.copyfile
    )
    return tmp_path / "Térrace"


def test_content_decides_and_images_give_the_size(renamed):
    (renamed / "Image_subsets/C2").mkdir(parents=True, exist_ok=True)
    (renamed / "Image_subsets/C2/.DS_Store").write_text("not an image")
    cv2.imwrite(str(renamed / "Image_subsets/C2/0000.png"), np.zeros((360, 640, 3), np.uint8))
    site = import_site(renamed)
    assert site.name == "MultiviewX"
    assert [camera.width_px for camera in site.cameras[:3]] == [1920, 640, 1920]


def test_another_rig_in_the_same_layout_does_not_inherit_the_floor(renamed):
    poses = renamed / "calibrations/extrinsic"
    shutil.copyfile(poses / "extr_Camera2.xml", poses / "extr_Camera1.xml")
    with pytest.raises(InputError, match="units and the floor are unknown"):
        import_site(renamed)


def test_a_missing_camera_does_not_rename_the_others(renamed):
    (renamed / "calibrations/extrinsic/extr_Camera3.xml").unlink()
    with pytest.raises(InputError, match="5 of the 6"):
        import_site(renamed)


@pytest.mark.parametrize(
    "text", ["", "<opencv_storage", '<?xml version="1.0"?>\n<opencv_storage></opencv_storage>']
)
def test_a_damaged_calibration_is_named(renamed, text):
    (renamed / "calibrations/extrinsic/extr_Camera3.xml").write_text(text)
    with pytest.raises(InputError, match=r"extr_Camera3\.xml"):
        import_site(renamed)


def test_an_unknown_folder_lists_the_known(tmp_path):
    with pytest.raises(InputError, match=r"Terrace.*PETS2009.*Wildtrack.*MultiviewX"):
        import_site(tmp_path)
