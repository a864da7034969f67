"""A camera's pose, and its focal length if that is unknown, from pixels of known places on the floor."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from footfall.errors import InputError
from footfall.images import Size
from footfall.site.calibration import Intrinsics, camera_from_matrices
from footfall.site.camera import Camera
from footfall.site.lens import Pinhole

THINNEST_SPREAD = 0.03
"""The points' spread across their main direction, as a share of that along it."""
FOCAL_GUESSES_IN_WIDTHS = (0.4, 0.8, 1.5, 4.0)
MOST_ERROR_IN_DIAGONALS = 0.012
POINTS_FOR_DISTORTION = 7
DISTORTION_MUST_LEAVE = 0.6
"""Distortion is fitted only if it brings the error below this share: otherwise it would fit the noise."""

_FIXED = cv2.CALIB_USE_INTRINSIC_GUESS | cv2.CALIB_FIX_PRINCIPAL_POINT | cv2.CALIB_FIX_ASPECT_RATIO
_FIXED |= cv2.CALIB_ZERO_TANGENT_DIST | cv2.CALIB_FIX_K2 | cv2.CALIB_FIX_K3


@dataclass(frozen=True, eq=False)
class Resection:
    camera: Camera
    errors_px: np.ndarray
    errors_m: np.ndarray


def _is_thin(points: np.ndarray) -> bool:
    along, across = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return bool(across <= THINNEST_SPREAD * along)


def _refuse_degenerate(pixels: np.ndarray, positions_m: np.ndarray, size: Size) -> None:
    if not ((pixels >= -1) & (pixels <= size)).all():
        raise InputError("some pixels lie outside the {}x{} image; is that its size?".format(*size))
    for points, where in (positions_m, "on the floor"), (pixels, "in the image"):
        points = np.unique(points, axis=0)
        if len(points) < 4 or any(_is_thin(np.delete(points, row, axis=0)) for row in range(len(points))):
            raise InputError(
                f"the points lie on one line {where}, or all but one do, which leaves the pose open: "
                "spread at least four of them over the floor"
            )


def _fit_optics(pixels: np.ndarray, points_m: np.ndarray, size: Size) -> Intrinsics:
    views = [points_m.astype(np.float32)], [pixels.astype(np.float32)]

    def best(flags: int) -> tuple[float, Intrinsics]:
        fits = []
        for guess in FOCAL_GUESSES_IN_WIDTHS:
            start = Intrinsics.plain(size, guess * size[0]).matrix
            with suppress(cv2.error):
                error, matrix, lens, *_ = cv2.calibrateCamera(*views, size, start, np.zeros(5), flags=flags)
                if 0.05 * size[0] < matrix[0, 0] < 100 * size[0] and abs(lens.flat[0]) < 1:
                    k1 = round(float(lens.flat[0]), 6)
                    optics = Intrinsics(matrix, Pinhole(distortion=(k1, 0, 0, 0) if k1 else ()))
                    fits.append((error, optics))
        return min(fits, key=lambda fit: fit[0], default=(np.inf, Intrinsics.plain(size, size[0])))

    plain = fit = best(_FIXED | cv2.CALIB_FIX_K1)
    if len(pixels) >= POINTS_FOR_DISTORTION and (bent := best(_FIXED))[0] < DISTORTION_MUST_LEAVE * plain[0]:
        fit = bent
    return fit[1]


def _errors(camera: Camera, pixels: np.ndarray, points_m: np.ndarray) -> np.ndarray:
    projected, valid = camera.project(points_m)
    return np.where(valid, np.linalg.norm(projected - pixels, axis=1), np.inf)


def _pose(name: str, size: Size, optics: Intrinsics, pixels: np.ndarray, points_m: np.ndarray) -> Camera:
    centred = (pixels - optics.matrix[:2, 2]) / optics.matrix.diagonal()[:2]
    ideal, middle_m = optics.lens.undistort(centred[:, None]), points_m.mean(axis=0)
    _, rvec, tvec = cv2.solvePnP(points_m - middle_m, ideal, np.eye(3), None, flags=cv2.SOLVEPNP_SQPNP)
    rvec, tvec = cv2.solvePnPRefineLM(points_m - middle_m, ideal, np.eye(3), np.zeros(4), rvec, tvec)
    rotation = cv2.Rodrigues(rvec)[0]
    translation_m = tvec.ravel() - rotation @ middle_m
    if (rotation.T @ translation_m)[2] >= 0:
        raise InputError(
            "the points put the camera below the floor: seen from above, y must be 90° anticlockwise from x. "
            "Swap x_m and y_m, or negate one"
        )
    return camera_from_matrices(name, size, optics.matrix, rotation, translation_m, optics.lens)


def _refuse_open_focal(camera: Camera, pixels: np.ndarray, points_m: np.ndarray) -> None:
    """If twice or half the focal length fits within a pixel's error, the points do not fix it."""
    size, own = (camera.width_px, camera.height_px), np.square(_errors(camera, pixels, points_m)).sum()
    for factor in 0.5, 2:
        optics = Intrinsics.plain(size, factor * camera.focal_px[0])
        try:
            other = _pose(camera.name, size, optics, pixels, points_m)
        except InputError:
            continue
        if np.square(_errors(other, pixels, points_m)).sum() < 1.5 * own + 2:
            raise InputError(
                "the points do not fix the focal length, as when a camera looks straight down or they lie "
                "close together: give it with --focal, or spread them wider"
            )


def resect(
    name: str,
    size: Size,
    pixels: np.ndarray,
    positions_m: np.ndarray,
    optics: Intrinsics | None = None,
    place_of: Callable[[int], str] = lambda row: f"point {row + 1}",
) -> Resection:
    _refuse_degenerate(pixels, positions_m, size)
    points_m = np.insert(positions_m, 2, 0, axis=1)
    fitted = optics or _fit_optics(pixels, points_m - points_m.mean(axis=0), size)
    camera = _pose(name, size, fitted, pixels, points_m)
    errors_px = _errors(camera, pixels, points_m)
    if (typical_px := np.sqrt(np.square(errors_px).mean())) > MOST_ERROR_IN_DIAGONALS * np.hypot(*size):
        raise InputError(
            f"no camera fits these points: they miss by {typical_px:.0f} px, most of all at "
            f"{place_of(int(errors_px.argmax()))}. Check that one; a fisheye needs --intrinsics"
        )
    if not optics:
        _refuse_open_focal(camera, pixels, points_m)
    return Resection(camera, errors_px, np.linalg.norm(camera.to_floor(pixels)[0] - positions_m, axis=1))
