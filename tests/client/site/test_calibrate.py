import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from footfall.cli import build_app
from footfall.errors import InputError
from footfall.site import Fisheye, Pinhole, Site

PLACES = np.array([(3, 2), (3, 6), (5, 1), (6, 7), (8, 4), (11, 0.5), (11, 7.5), (4, 4)], float)
WEST = "--camera=west", "--size=1920x1080"


@pytest.fixture
def calibrate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(
            build_app("site"), ["site", "calibrate", *arguments], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.output

    return run


def write_points(camera, places=PLACES, noise_px=0.0, stated=None):
    pixels = camera.project(np.insert(places, 2, 0, axis=1))[0]
    rows = np.hstack(
        [
            pixels + np.random.default_rng(0).normal(0, noise_px, pixels.shape),
            places if stated is None else stated,
        ]
    )
    np.savetxt("points.csv", rows, "%.3f", ",", header="x_px,y_px,x_m,y_m", comments="")
    return "points.csv"


def write_opencv(name, **arrays):
    storage = cv2.FileStorage(name, cv2.FILE_STORAGE_WRITE)
    for key, array in arrays.items():
        storage.write(key, np.array(array, float, ndmin=2))
    storage.release()
    return name


def matrix_of(camera):
    return [
        [camera.focal_px[0], 0, camera.centre_px[0]],
        [0, camera.focal_px[1], camera.centre_px[1]],
        [0, 0, 1],
    ]


@pytest.mark.parametrize("lens", [Pinhole(), Pinhole(distortion=(-0.15, 0, 0, 0))])
def test_pose_and_focal_length_come_from_noisy_points(calibrate, lobby, lens):
    camera = lobby.cameras[0].model_copy(update={"lens": lens})
    assert "px, or 0.0" in calibrate(write_points(camera, noise_px=1), *WEST)
    (found,) = Site.load("site.toml").cameras
    assert found.position_m == pytest.approx(camera.position_m, abs=0.08)
    assert found.focal_px == pytest.approx(camera.focal_px, rel=0.02)


def test_a_fisheye_is_placed_from_its_intrinsics_and_four_points(calibrate, lobby):
    camera = lobby.cameras[0].model_copy(update={"lens": Fisheye(distortion=(0.05, 0, 0, 0))})
    optics = write_opencv("k.yml", K=matrix_of(camera), D=camera.lens.distortion)
    calibrate(write_points(camera, PLACES[[0, 1, 5, 6]]), *WEST, f"--intrinsics={optics}", "--fisheye")
    assert Site.load("site.toml").cameras[0].position_m == pytest.approx(camera.position_m, abs=0.01)


def test_opencv_files_replace_a_camera_and_leave_the_rest_of_the_file(calibrate, lobby, lobby_text, tmp_path):
    (tmp_path / "site.toml").write_text(f"# Measured with a tape\n{lobby_text}")
    camera = lobby.cameras[0].model_copy(update={"position_m": (-2, 3, 4)})
    optics = write_opencv("k.xml", camera_matrix=matrix_of(camera), distortion_coefficients=[0] * 5)
    pose = write_opencv("p.json", R=camera.rotation, T=-100 * camera.rotation @ camera.position_m)
    calibrate(*WEST, f"--intrinsics={optics}", f"--extrinsics={pose}", "--unit=cm")
    site = Site.load("site.toml")
    assert site.cameras[0].position_m == pytest.approx((-2, 3, 4))
    assert (site.cameras[1:], site.floor) == (lobby.cameras[1:], lobby.floor)
    assert (tmp_path / "site.toml").read_text().startswith("# Measured with a tape")


def test_a_spreadsheets_file_gives_the_same_camera(calibrate, lobby, tmp_path):
    calibrate(write_points(lobby.cameras[0]), *WEST, "--out=clean.toml")
    lines = (tmp_path / "points.csv").read_text().replace(",", ";").replace(".", ",").splitlines()
    text = "\r\n".join(
        ["My points", f"Note;{lines[0].upper()}", *(f"corner;{line}" for line in lines[1:]), ";;;;"]
    )
    (tmp_path / "points.csv").write_text(text, encoding="utf-8-sig")
    calibrate("points.csv", *WEST)
    assert Site.load("site.toml") == Site.load("clean.toml")
    (tmp_path / "points.csv").write_text(
        "\n".join(["x (px);y (px);x (m);y (m)", "#DIV/0!;1;2;3", *lines[1:]])
    )
    with pytest.raises(InputError, match="line 2: x_px is '#DIV/0!'"):
        calibrate("points.csv", *WEST)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ({"places": np.array([(3, 2), (5, 3), (7, 4), (9, 5)])}, "on one line"),
        ({"places": np.array([(3, 2), (5, 3), (7, 4), (9, 5), (5, 7)])}, "all but one"),
        ({"places": PLACES[:3]}, "give 4 to"),
        ({"stated": PLACES[:, ::-1]}, "Swap x_m and y_m"),
        ({"stated": np.vstack([PLACES[:-1], (4, 6)])}, "points.csv, line 9"),
    ],
)
def test_points_that_give_no_sound_camera_are_refused(calibrate, lobby, tmp_path, points, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(write_points(lobby.cameras[0], **points), *WEST)
    assert not (tmp_path / "site.toml").exists()


def test_a_camera_that_looks_straight_down_needs_its_focal_length(calibrate, lobby):
    camera = lobby.cameras[0].model_copy(update={"position_m": (7, 4, 10), "tilt_down_deg": 90})
    with pytest.raises(InputError, match="--focal"):
        calibrate(write_points(camera, noise_px=0.5), *WEST)
    calibrate("points.csv", *WEST, f"--focal={camera.focal_px[0]}")
    assert Site.load("site.toml").cameras[0].position_m == pytest.approx((7, 4, 10), abs=0.1)
