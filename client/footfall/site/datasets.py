"""The sites of four public data sets, from their folders as distributed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from footfall.errors import InputError
from footfall.site.calibration import read_intrinsics, read_opencv_pose, read_tsai_camera
from footfall.site.camera import Camera
from footfall.site.model import Floor, Site

FULL_HD = (1920, 1080)


def _terrace_camera(name: str, path: Path) -> Camera:
    return read_tsai_camera(name, path).resized(360, 288)


def _pets_camera(name: str, path: Path) -> Camera:
    """Some views are calibrated for 720 pixels across, but their videos are stretched to 768."""
    camera = read_tsai_camera(name, path)
    for video in path.parents[1].glob(f"{path.stem}.*"):
        found, frame = cv2.VideoCapture(str(video)).read()
        if found:
            return camera.stretched(frame.shape[1], frame.shape[0])
    return camera


def _wildtrack_camera(name: str, path: Path) -> Camera:
    # The distributed images are already undistorted, so `intrinsic_original` does not describe them.
    intrinsic = path.parents[1] / "intrinsic_zero" / path.name.replace("extr_", "intr_")
    return read_opencv_pose(name, FULL_HD, read_intrinsics(intrinsic), path, unit_m=0.01)


def _multiviewx_camera(name: str, path: Path) -> Camera:
    intrinsic = path.parents[1] / "intrinsic" / path.name.replace("extr_", "intr_")
    return read_opencv_pose(name, FULL_HD, read_intrinsics(intrinsic), path, unit_m=1)


@dataclass(frozen=True)
class _Dataset:
    name: str
    pose_files: str
    read_camera: Callable[[str, Path], Camera]
    floor: Floor
    fewest_cameras: int
    first_camera_m: tuple[float, float, float]
    """Others copy these folder layouts with their own units and floor. This tells the original."""


_DATASETS = (
    _Dataset(
        "Terrace",
        "calibrations/terrace-tsai-c*.xml",
        _terrace_camera,
        Floor(x_m=(-0.5, 7), y_m=(-1.5, 9.5)),
        fewest_cameras=4,
        first_camera_m=(6.47, -1.56, 2.05),
    ),
    _Dataset(
        "PETS2009",
        "calibration/View_*.xml",
        _pets_camera,
        Floor(x_m=(-20, 8), y_m=(-17, 8)),
        fewest_cameras=1,
        first_camera_m=(-28.94, -19.53, 7.07),
    ),
    _Dataset(
        "Wildtrack",
        "calibrations/extrinsic/extr_[CI][VD]*.xml",
        _wildtrack_camera,
        Floor(x_m=(-3, 9), y_m=(-9, 27)),
        fewest_cameras=7,
        first_camera_m=(9.10, -5.84, 2.89),
    ),
    _Dataset(
        "MultiviewX",
        "calibrations/extrinsic/extr_Camera*.xml",
        _multiviewx_camera,
        Floor(x_m=(0, 25), y_m=(0, 16)),
        fewest_cameras=6,
        first_camera_m=(6.67, 15.68, 2.50),
    ),
)


def import_site(folder: Path | str) -> Site:
    """The site of a Terrace, PETS2009, Wildtrack or MultiviewX folder, with cameras C1, C2 and so on."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    for dataset in _DATASETS:
        if paths := sorted(folder.glob(dataset.pose_files)):
            return _read_site(dataset, folder, paths)
    known = "; ".join(f"{dataset.name} has {dataset.pose_files}" for dataset in _DATASETS)
    raise InputError(f"{folder} is not a data set that can be imported ({known}). Write a site.toml for it")


def _read_site(dataset: _Dataset, folder: Path, paths: list[Path]) -> Site:
    cameras = [dataset.read_camera(f"C{number}", path) for number, path in enumerate(paths, 1)]
    if not np.allclose(cameras[0].position_m, dataset.first_camera_m, atol=0.05):
        raise InputError(
            f"{folder} is laid out like {dataset.name}, but {paths[0].name} is not its first camera, "
            "so the units and the floor are unknown. Write a site.toml for it"
        )
    if len(cameras) < dataset.fewest_cameras:
        raise InputError(f"{paths[0].parent} has only {len(cameras)} of the {dataset.fewest_cameras} cameras")
    sized = tuple(_sized_as_its_images(camera, folder) for camera in cameras)
    return Site(name=dataset.name, floor=dataset.floor, cameras=sized)


def _sized_as_its_images(camera: Camera, folder: Path) -> Camera:
    for path in sorted(folder.glob(f"Image_subsets/{camera.name}/*")):
        if cv2.haveImageReader(str(path)) and (image := cv2.imread(str(path))) is not None:
            return camera.resized(image.shape[1], image.shape[0])
    return camera
