"""Cameras from other tools' calibrations: OpenCV's matrices and storage files, and Tsai XML files."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

import cv2
import numpy as np
from pydantic import ValidationError

from footfall.errors import InputError, invalid_fields
from footfall.site.camera import Camera
from footfall.site.lens import Fisheye, Lens, Pinhole, Tsai
from footfall.site.pose import angles_from_rotation

_MATRIX_KEYS = "camera_matrix", "cameraMatrix", "K"
_DISTORTION_KEYS = "distortion_coefficients", "dist_coeffs", "distCoeffs", "D"


def camera_from_matrices(
    name: str,
    size_px: tuple[int, int],
    camera_matrix: np.ndarray,
    rotation: np.ndarray,
    translation_m: np.ndarray,
    lens: Lens,
) -> Camera:
    """From OpenCV's form: camera point = rotation @ site point + translation, z forward."""
    if rotation.shape != (3, 3) or not np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-3):
        raise InputError(f"camera {name} needs a 3x3 rotation matrix; cv2.Rodrigues makes one from an rvec")
    (focal_x, _, centre_x), (_, focal_y, centre_y), _ = camera_matrix
    if not np.allclose(camera_matrix, [[focal_x, 0, centre_x], [0, focal_y, centre_y], [0, 0, 1]], atol=1e-3):
        raise InputError(f"camera {name} needs a camera matrix [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
    position_m = -rotation.T @ translation_m.ravel()
    # Negating both gives the same pixels at negative depth, and a camera that faces the sky, upside down.
    _, down_z, forward_z = rotation[:, 2]
    if forward_z > max(0, -down_z):
        rotation = -rotation
    heading_deg, tilt_down_deg, roll_deg = np.round(angles_from_rotation(rotation), 6)
    try:
        return Camera(
            name=name,
            width_px=size_px[0],
            height_px=size_px[1],
            focal_px=np.round([focal_x, focal_y], 6).tolist(),
            centre_px=np.round([centre_x, centre_y], 6).tolist(),
            position_m=position_m.round(6).tolist(),
            heading_deg=heading_deg,
            tilt_down_deg=tilt_down_deg,
            roll_deg=roll_deg,
            mirrored=bool(np.linalg.det(rotation) < 0),
            lens=lens,
        )
    except ValidationError as error:
        raise invalid_fields(f"camera {name}", error) from None


@dataclass(frozen=True, eq=False)
class Intrinsics:
    matrix: np.ndarray
    lens: Lens

    @classmethod
    def plain(cls, size_px: tuple[int, int], focal_px: float) -> Self:
        """Square pixels, the axis in the image's middle, and no distortion."""
        x, y = (np.array(size_px) - 1) / 2
        return cls(np.array([[focal_px, 0, x], [0, focal_px, y], [0, 0, 1]]), Pinhole())


def read_intrinsics(path: Path, fisheye: bool = False, size_px: tuple[int, int] | None = None) -> Intrinsics:
    """If the file states the size that it was calibrated at, that must be `size_px`."""
    with _reading(path):
        storage = _storage(path)
        matrix, distortion = _stored_arrays(storage, _MATRIX_KEYS, _DISTORTION_KEYS)
        lens = (Fisheye if fisheye else Pinhole)(distortion=distortion.tolist())
        optics = Intrinsics(matrix.reshape(3, 3), lens)
        stated = [storage.getNode(key) for key in ("image_width", "image_height")]
        own_px = tuple(int(node.real()) for node in stated if not node.empty())
    if size_px and own_px and own_px != size_px:
        raise InputError(
            "{} is for images of {}, and these are {}x{}".format(path, "x".join(map(str, own_px)), *size_px)
        )
    return optics


def read_opencv_pose(
    name: str, size_px: tuple[int, int], optics: Intrinsics, extrinsic: Path, unit_m: float
) -> Camera:
    with _reading(extrinsic):
        rvec, tvec = _stored_arrays(_storage(extrinsic), ("rvec", "R"), ("tvec", "T", "t"))
        rotation = rvec.reshape(3, 3) if rvec.size == 9 else cv2.Rodrigues(rvec)[0]
        return camera_from_matrices(name, size_px, optics.matrix, rotation, unit_m * tvec, optics.lens)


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


def _storage(path: Path) -> cv2.FileStorage:
    storage = cv2.FileStorage()
    storage.open(path.read_text(encoding="utf-8-sig"), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    return storage


def _stored_arrays(storage: cv2.FileStorage, *usual_keys: tuple[str, ...]) -> Iterator[np.ndarray]:
    for keys in usual_keys:
        node = next((node for node in map(storage.getNode, keys) if not node.empty()), None)
        if node is None:
            raise KeyError(keys[0])
        yield (
            node.mat().ravel() if node.isMap() else np.array([node.at(i).real() for i in range(node.size())])
        )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise invalid_fields(str(path), error) from None
    except KeyError as error:
        raise InputError(f"{path} has no {error}") from None
    except (ValueError, ArithmeticError, ElementTree.ParseError, cv2.error) as error:
        raise InputError(f"{path} is not a calibration that can be read: {error}") from None
