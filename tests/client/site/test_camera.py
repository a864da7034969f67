import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.errors import InputError
from footfall.site import Fisheye, Pinhole, Tsai
from footfall.site.calibration import camera_from_matrices
from footfall.site.pose import angles_from_rotation, rotation_from_angles

MATRIX = np.array([[1000, 0, 960], [0, 990, 530], [0, 0, 1.0]])
RVEC, TVEC = np.array([1.9, 0.4, -0.3]), np.array([-1.0, 1.5, 6.0])
LENSES = [
    Pinhole(),
    Pinhole(distortion=(-0.2, 0.05, 0.002, -0.001)),
    Pinhole(distortion=(0.3, -0.1, 0.002, -0.001, 0.02, 0.4, -0.05, 0.01)),
    Fisheye(distortion=(-0.03, 0.01, -0.002, 0.0001)),
    Tsai(kappa=0.25),
    Tsai(kappa=-0.1),
    Tsai(kappa=0),
]


def calibrated(lens):
    return camera_from_matrices("C1", (1920, 1080), MATRIX, cv2.Rodrigues(RVEC)[0], TVEC, lens)


def in_site_axes(camera, local_points):
    return np.asarray(local_points) @ camera.rotation + camera.position_m


@pytest.mark.parametrize("lens", LENSES[:4])
def test_projection_equals_opencv(lens):
    camera = calibrated(lens)
    points = in_site_axes(camera, np.random.default_rng(0).uniform((-3, -2, 4), (3, 2, 9), (200, 1, 3)))
    project = cv2.fisheye.projectPoints if isinstance(lens, Fisheye) else cv2.projectPoints
    expected, _ = project(points, RVEC, TVEC, MATRIX, np.array(lens.distortion or [0.0] * 4))
    pixels, valid = camera.project(points)
    assert valid.all()
    np.testing.assert_allclose(pixels, expected, atol=1e-3)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("lens", LENSES)
def test_to_floor_undoes_projection(lens, mirrored):
    camera = calibrated(lens).model_copy(update={"mirrored": mirrored})
    floor = np.random.default_rng(0).uniform((-8, -8, 0), (15, 15, 0), (2000, 3))
    floor = floor[camera.sees(floor)]
    positions, valid = camera.to_floor(camera.project(floor)[0])
    assert len(floor) > 300
    assert valid.all()
    np.testing.assert_allclose(positions, floor[:, :2], atol=1e-4)


@pytest.mark.parametrize("tilt_down_deg", [5, 45, 90, 95])
def test_extrinsics_with_negative_depth_are_converted(lobby, tilt_down_deg):
    camera = lobby.cameras[0].model_copy(update={"tilt_down_deg": tilt_down_deg})
    rotation, translation = camera.rotation, -camera.rotation @ camera.position_m
    for sign in 1, -1:
        read = camera_from_matrices(
            "C1", (1920, 1080), MATRIX, sign * rotation, sign * translation, Pinhole()
        )
        np.testing.assert_allclose(read.rotation, rotation, atol=1e-6)
        np.testing.assert_allclose(read.position_m, camera.position_m, atol=1e-6)


@pytest.mark.parametrize(
    ("matrix", "rotation", "translation", "cause"),
    [
        (MATRIX, RVEC, TVEC, "3x3 rotation"),
        (MATRIX, 2 * np.eye(3), TVEC, "3x3 rotation"),
        (MATRIX.T, cv2.Rodrigues(RVEC)[0], TVEC, "camera matrix"),
        (MATRIX, cv2.Rodrigues(RVEC)[0], -TVEC, "not above the floor"),
    ],
)
def test_matrices_that_are_no_camera_are_refused(matrix, rotation, translation, cause):
    with pytest.raises(InputError, match=cause):
        camera_from_matrices("C1", (1920, 1080), matrix, rotation, translation, Pinhole())


def test_angles_mean_what_their_names_say(lobby):
    level = lobby.cameras[0].model_copy(update={"heading_deg": 90, "tilt_down_deg": 0})
    ahead, to_the_right = (-1, 14, 3), (0, 14, 3)
    np.testing.assert_allclose(level.project([ahead, to_the_right])[0], [(959.5, 539.5), (1059.5, 539.5)])
    tilted = level.model_copy(update={"tilt_down_deg": 45})
    np.testing.assert_allclose(tilted.to_floor(tilted.centre_px)[0], (-1, 7))
    rolled_clockwise = level.model_copy(update={"roll_deg": 90})
    np.testing.assert_allclose(rolled_clockwise.project(to_the_right)[0], (959.5, 439.5))


@given(st.floats(-180, 180), st.floats(-90, 90) | st.just(90), st.floats(-180, 180))
def test_any_rotation_has_angles(heading, tilt, roll):
    rotation = rotation_from_angles(heading, tilt, roll)
    np.testing.assert_allclose(rotation_from_angles(*angles_from_rotation(rotation)), rotation, atol=1e-9)


@pytest.mark.parametrize("lens", LENSES)
def test_points_behind_the_camera_are_invalid_and_finite(lens):
    camera = calibrated(lens)
    points = in_site_axes(camera, [(1, 1, 5), (-1, -1, -5), (0, 0, 0), (1, 0, 0), (np.nan, 0, 1)])
    pixels, valid = camera.project(points)
    assert valid.tolist() == camera.sees(points).tolist() == [True, False, False, False, False]
    assert np.isfinite(pixels).all()


def test_a_foot_above_the_horizon_has_no_floor_position(lobby):
    positions, valid = lobby.cameras[0].to_floor([(960, 100), (960, 900), (np.nan, 900)])
    assert valid.tolist() == [False, True, False]
    assert np.isnan(positions[0]).all()


@pytest.mark.parametrize(
    ("distortion", "far_ray"), [((-0.3, 0, 0, 0), (1.8, 0, 1)), ((0, 0, 0, -0.01), (33.3, 0, 1))]
)
def test_distortion_does_not_fold_far_points_into_the_image(distortion, far_ray):
    camera = calibrated(Pinhole(distortion=distortion))
    points = in_site_axes(camera, [(0.9, 0, 1), far_ray])
    folded, _ = cv2.projectPoints(points, RVEC, TVEC, MATRIX, np.array(distortion))
    assert 960 < folded[1, 0, 0] < 1020
    assert camera.sees(points).tolist() == [True, False]


def test_pixels_that_the_lens_cannot_make_have_no_ray():
    camera = calibrated(Pinhole(distortion=(-0.3, 0, 0, 0)))
    assert camera.rays([(1600, 530), (1700, 530)])[1].tolist() == [True, False]


@pytest.mark.parametrize("lens", LENSES)
def test_no_points_give_no_answers(lens):
    camera = calibrated(lens)
    assert camera.project(np.empty((0, 3)))[0].shape == camera.to_floor(np.empty((0, 2)))[0].shape == (0, 2)


def test_resizing_follows_the_pixels(lobby):
    camera, point = lobby.cameras[0], (5.0, 3.0, 0.0)
    (x, y), _ = camera.project(point)
    ys, xs = np.mgrid[:1080, :1920]
    blob = cv2.resize(
        np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 200), (480, 270), interpolation=cv2.INTER_AREA
    )
    moments = cv2.moments(blob)
    expected = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    np.testing.assert_allclose(camera.resized(480, 270).project(point)[0], expected, atol=0.01)


def test_another_aspect_ratio_is_refused_but_rounding_is_not(lobby):
    camera = lobby.cameras[0]
    assert camera.resized(854, 480).width_px == 854
    for size in [(640, 480), (1920, 1088), (0, 0)]:
        with pytest.raises(InputError, match="calibrated for 1920x1080"):
            camera.resized(*size)


def test_perturbed_cameras_scatter_as_asked(lobby):
    camera, rng = lobby.cameras[0], np.random.default_rng(0)
    others = [camera.perturbed(rng, angle_deg=0.5, shift_m=0.02) for _ in range(500)]
    assert np.std([other.heading_deg for other in others]) == pytest.approx(0.5, rel=0.15)
    assert np.std([other.position_m[0] for other in others]) == pytest.approx(0.02, rel=0.15)
