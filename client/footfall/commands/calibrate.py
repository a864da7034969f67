"""`footfall site calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from footfall.commands.options import parse_size
from footfall.errors import InputError

if TYPE_CHECKING:
    import numpy as np

    from footfall.site import Camera, Floor

UNITS_M = {"m": 1.0, "cm": 0.01, "mm": 0.001}
FLOOR_MARGIN_M = 1.0


def calibrate(
    camera: Annotated[str, typer.Option(help="The camera's name. One of that name in the site is replaced.")],
    points: Annotated[
        Path | None,
        typer.Argument(help="A CSV file with x_px,y_px,x_m,y_m for 4 or more points on the floor."),
    ] = None,
    footage: Annotated[
        Path | None, typer.Option(help="An image, video or folder from the camera, which gives its size.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The image size, without --footage.")
    ] = None,
    focal: Annotated[
        float | None, typer.Option(min=1, max=1e7, help="The focal length in pixels. Default: fitted.")
    ] = None,
    intrinsics: Annotated[
        Path | None, typer.Option(help="An OpenCV file with camera_matrix and distortion_coefficients.")
    ] = None,
    fisheye: Annotated[bool, typer.Option("--fisheye", help="--intrinsics came from cv2.fisheye.")] = False,
    extrinsics: Annotated[
        Path | None, typer.Option(help="An OpenCV file with rvec and tvec, in place of POINTS.")
    ] = None,
    unit: Annotated[Literal["m", "cm", "mm"], typer.Option(help="The unit of tvec.")] = "m",
    floor: Annotated[
        str | None,
        typer.Option(metavar="X0:X1,Y0:Y1", help="Where to track, in metres. Default: around the points."),
    ] = None,
    out: Annotated[Path, typer.Option(help="The site file to make or add to.")] = Path("site.toml"),
) -> None:
    """Work out where a camera is, and put it in a site file."""
    import numpy as np

    from footfall.site.calibration import Intrinsics, read_intrinsics, read_opencv_pose
    from footfall.site.coverage import Coverage
    from footfall.site.editing import put_camera
    from footfall.site.plausibility import questions
    from footfall.site.points import read_points
    from footfall.site.resection import resect
    from footfall.site.stills import first_images

    if bool(points) == bool(extrinsics):
        raise InputError("give either POINTS or --extrinsics")
    if bool(footage) == bool(size):
        raise InputError("give either --footage or --size")
    if (extrinsics or fisheye) and not intrinsics:
        raise InputError("--extrinsics and --fisheye need --intrinsics")
    if focal and intrinsics:
        raise InputError("give either --focal or --intrinsics")
    width, height = (
        first_images([footage], [camera])[camera].shape[1::-1] if footage else parse_size(size or "")
    )
    optics = read_intrinsics(intrinsics, fisheye, (width, height)) if intrinsics else None
    optics = Intrinsics.plain((width, height), focal) if focal else optics

    around = None
    if points:
        pixels, positions_m, lines = read_points(points)
        fit = resect(camera, (width, height), pixels, positions_m, optics, lines.place)
        found, around = fit.camera, _around(positions_m)
        rms_px, rms_m = (np.sqrt(np.square(errors).mean()) for errors in (fit.errors_px, fit.errors_m))
        print(f"The {len(pixels)} points miss by {rms_px:.2f} px, or {rms_m:.3f} m on the floor.")
        worst = int(fit.errors_px.argmax())
        print(f"Worst: {fit.errors_px[worst]:.2f} px, {fit.errors_m[worst]:.3f} m, at {lines.place(worst)}")
        if len(pixels) < 6:
            print("So few points fit almost any mistake. Add some, or look closely at `footfall site check`.")
    else:
        assert extrinsics
        assert optics
        found = read_opencv_pose(camera, (width, height), optics, extrinsics, UNITS_M[unit])
    site = put_camera(out, found, _parse_floor(floor) if floor else None, around)
    print(f"{_describe(found)}\nThe floor is {site.floor}. Wrote {out}; see it with `footfall site check`.")
    for question in questions(Coverage.of(site)):
        print(f"question: {question}")


def _describe(camera: "Camera") -> str:
    x, y, z = camera.position_m
    return (
        f"{camera.name} is at x {x:.2f}, y {y:.2f}, {z:.2f} m high, tilted {camera.tilt_down_deg:.0f}° down, "
        f"with a focal length of {camera.focal_px[0]:.0f} px."
    )


def _around(positions_m: "np.ndarray") -> "Floor":
    corners_m = positions_m.min(axis=0) - FLOOR_MARGIN_M, positions_m.max(axis=0) + FLOOR_MARGIN_M
    return _floor(*([round(float(corner[axis]), 1) for corner in corners_m] for axis in range(2)))


def _parse_floor(text: str) -> "Floor":
    if len(sides := [side.split(":") for side in text.split(",")]) != 2:
        raise InputError(f"--floor is X0:X1,Y0:Y1 in metres, such as 0:12,-3:8, not {text!r}")
    return _floor(*sides)


def _floor(x_m: list, y_m: list) -> "Floor":
    from pydantic import ValidationError

    from footfall.errors import invalid_fields
    from footfall.site import Floor

    try:
        return Floor.model_validate({"x_m": x_m, "y_m": y_m})
    except ValidationError as error:
        raise invalid_fields("the floor", error) from None
