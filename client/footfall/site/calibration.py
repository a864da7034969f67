"""Cameras from other tools' calibrations: OpenCV's matrices and storage files, and Tsai XML files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from pydantic import ValidationError

from footfall.errors import InputError, invalid_fields
from footfall.site.camera import Camera
from footfall.site.lens import Lens, Pinhole, Tsai
from footfall.site.pose import angles_from_rotation


def camera_from_matrices(
    name: str,
    size_px: tuple[int, int],
    camera_matrix: np.ndarray,
    rotation: np.ndarray,
    translation_m: np.ndarray,
    lens: Lens,
) -> Camera:
    """From OpenCV's form: camera point = rotation @ site point + translation, z forward."""
    mirrored = bool(np.linalg.det(rotation) < 0)
    heading_deg, tilt_down_deg, roll_deg = np.round(angles_from_rotation(rotation), 6)
    return Camera(
        name=name,
        width_px=size_px[0],
        height_px=size_px[1],
        focal_px=np.diag(camera_matrix)[:2].round(6).tolist(),
        centre_px=camera_matrix[:2, 2].round(6).tolist(),
        position_m=(-rotation.T @ translation_m.ravel()).round(6).tolist(),
        heading_deg=heading_deg,
        tilt_down_deg=tilt_down_deg,
        roll_deg=roll_deg,
        mirrored=mirrored,
        lens=lens,
    )


def read_opencv_camera(
    name: str, size_px: tuple[int, int], intrinsic: Path, extrinsic: Path, unit_m: float, depth_sign: int = 1
) -> Camera:
    """`depth_sign` is −1 for calibrations in which visible points have negative depth."""
    with _reading(intrinsic):
        matrix, distortion = _stored_arrays(intrinsic, "camera_matrix", "distortion_coefficients")
        lens = Pinhole(distortion=distortion.tolist())
        matrix = matrix.reshape(3, 3)
    with _reading(extrinsic):
        rvec, tvec = _stored_arrays(extrinsic, "rvec", "tvec")
        rotation, translation_m = depth_sign * cv2.Rodrigues(rvec)[0], depth_sign * unit_m * tvec
        return camera_from_matrices(name, size_px, matrix, rotation, translation_m, lens)


def read_tsai_camera(name: str, path: Path) -> Camera:
    """The format of the PETS and EPFL data sets, in millimetres."""
    with _reading(path):
        tsai = {key: float(text) for part in ElementTree.parse(path).getroot() for key, text in part.items()}
        x, y, z = (cv2.Rodrigues(axis)[0] for axis in np.diag([tsai["rx"], tsai["ry"], tsai["rz"]]))
        focal_x, focal_y = tsai["sx"] * tsai["focal"] / tsai["dpx"], tsai["focal"] / tsai["dpy"]
        return camera_from_matrices(
            name,
            (int(tsai["width"]), int(tsai["height"])),
            np.array([[focal_x, 0, tsai["cx"]], [0, focal_y, tsai["cy"]], [0, 0, 1]]),
            z @ y @ x,
            np.array([tsai["tx"], tsai["ty"], tsai["tz"]]) / 1000,
            Tsai(kappa=round(tsai["kappa1"] * tsai["focal"] ** 2, 9)),
        )


def _stored_arrays(path: Path, *keys: str) -> Iterator[np.ndarray]:
    storage = cv2.FileStorage()
    storage.open(path.read_text(encoding="utf-8-sig"), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    for key in keys:
        node = storage.getNode(key)
        if node.empty():
            raise KeyError(key)
        yield (
            node.mat().ravel() if node.isMap() else np.array([node.at(i).real() for i in range(node.size())])
        )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise invalid_fields(f"the camera of {path}", error) from None
    except KeyError as error:
        raise InputError(f"{path} has no {error}") from None
    except (ValueError, ArithmeticError, ElementTree.ParseError, cv2.error) as error:
        raise InputError(f"{path} is not a calibration that can be read: {error}") from None
