"""Questions about calibrations that are valid but unlikely. Each names the usual mistake behind it."""

from collections.abc import Iterator, Mapping

import numpy as np

from footfall.site.camera import Camera
from footfall.site.coverage import Coverage
from footfall.site.lens import Fisheye
from footfall.site.model import Site

USUAL_HEIGHT_M = (0.5, 60)
USUAL_FOCAL_IN_WIDTHS = (0.1, 30)
USUAL_CENTRE_OFFSET = 0.2
USUAL_FOCAL_RATIO = 1.2
USUAL_SHARE_SEEN = 0.5


def questions(coverage: Coverage) -> list[str]:
    cameras = coverage.site.cameras
    asked = [
        f"{camera.name} {question}"
        for camera, share in zip(cameras, coverage.camera_shares, strict=True)
        for question in (*_about_pose(camera, share), *_about_optics(camera))
    ]
    mirrored = [camera.name for camera in cameras if camera.mirrored]
    if 0 < len(mirrored) < len(cameras):
        asked.append(
            f"Only some cameras are mirrored ({', '.join(mirrored)}). Are those images really flipped?"
        )
    if (share := coverage.share_seen_by(1)) < USUAL_SHARE_SEEN:
        asked.append(
            f"The cameras see {share:.0%} of the floor. Do both use the same origin, axes and units?"
        )
    return asked


def size_questions(site: Site, images: Mapping[str, np.ndarray]) -> list[str]:
    """A camera that crops instead of scaling may keep its aspect ratio, so any other size is suspect."""
    return [
        f"{camera.name} is calibrated for {camera.width_px}x{camera.height_px} but gives "
        f"{image.shape[1]}x{image.shape[0]}. Is that the same view, only resized?"
        for camera in site.cameras
        if (image := images.get(camera.name)) is not None and image.shape[1] != camera.width_px
    ]


def _about_pose(camera: Camera, share_seen: float) -> Iterator[str]:
    height_m = camera.position_m[2]
    if not USUAL_HEIGHT_M[0] <= height_m <= USUAL_HEIGHT_M[1]:
        yield f"is {height_m:g} m high. Is its position in metres, in the order x, y, z?"
    if share_seen == 0:
        yield "sees none of the floor. Is its heading counted from +x towards +y, and its tilt downwards?"
    elif camera.rotation[2, 2] > np.sin(np.radians(2)):
        yield "looks upwards. Is its tilt counted downwards?"
    if camera.rotation[1, 2] > 0.5:
        yield "is upside down. Are the people in its images too?"
    if abs(camera.heading_deg) < 2 * np.pi and 0 < camera.tilt_down_deg < np.pi / 2:
        yield f"is tilted by only {camera.tilt_down_deg:g}. Are its angles in degrees?"


def _about_optics(camera: Camera) -> Iterator[str]:
    size = f"{camera.width_px}x{camera.height_px}"
    size_px = np.array([camera.width_px, camera.height_px])
    if not USUAL_FOCAL_IN_WIDTHS[0] <= camera.focal_px[0] / camera.width_px <= USUAL_FOCAL_IN_WIDTHS[1]:
        yield f"has a focal length of {camera.focal_px[0]:g} for {size}. Is that in pixels?"
    if max(camera.focal_px) > USUAL_FOCAL_RATIO * min(camera.focal_px):
        yield "has focal lengths of {:g} across and {:g} down. Are its images stretched?".format(
            *camera.focal_px
        )
    if np.abs(camera.centre_px / size_px - 0.5).max() > USUAL_CENTRE_OFFSET:
        x, y = camera.centre_px
        yield f"has its centre at ({x:.0f}, {y:.0f}) in {size}. Was it calibrated at that size?"
    # A fisheye's image circle often leaves the edges dark.
    edges_px = size_px * [(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)] - 0.5
    if not isinstance(camera.lens, Fisheye) and not camera.rays(edges_px)[1].all():
        yield "has a distortion that does not reach the edges of its image. Is its lens a fisheye?"
