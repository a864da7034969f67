"""Whether two calibrations describe the same view, allowing for numbers rounded by hand."""

import numpy as np

from footfall.site.camera import Camera

SHIFT_TOLERANCE_M = 0.01
TURN_TOLERANCE_DEG = 0.02
OPTICS_TOLERANCE_PX = 0.5


def camera_difference(now: Camera, before: Camera) -> str | None:
    shift_m = np.linalg.norm(np.subtract(now.position_m, before.position_m))
    if shift_m > SHIFT_TOLERANCE_M:
        return f"camera {now.name} has moved by {shift_m:.2f} m"
    if now.mirrored != before.mirrored:
        return f"camera {now.name} has been mirrored"
    turn_deg = np.degrees(np.arccos(np.clip((np.trace(now.rotation @ before.rotation.T) - 1) / 2, -1, 1)))
    if turn_deg > TURN_TOLERANCE_DEG:
        return f"camera {now.name} has turned by {turn_deg:.2f} degrees"
    if not before.has_aspect(now.width_px, now.height_px):
        sizes = (f"{camera.width_px}x{camera.height_px}" for camera in (now, before))
        return "camera {} has another aspect ratio: {}, but was {}".format(now.name, *sizes)
    if not _same_optics(*sorted((now, before), key=lambda camera: camera.width_px)):
        return f"camera {now.name} has another focal length, centre or lens distortion"
    return None


def _same_optics(small: Camera, large: Camera) -> bool:
    pixels = np.stack(np.meshgrid(np.linspace(0, small.width_px, 9), np.linspace(0, small.height_px, 9)), -1)
    directions, usable = small.rays(pixels)
    # The same directions relative to the other camera, so that only the optics count.
    points_m = directions @ small.rotation.T @ large.rotation + large.position_m
    again, _ = large.resized(small.width_px, small.height_px).project(points_m)
    return bool((np.abs(again - pixels)[usable] <= OPTICS_TOLERANCE_PX).all())
