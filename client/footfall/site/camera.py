"""One calibrated camera. Pixel (0, 0) is the centre of the top left pixel, as in OpenCV."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, field_validator

from footfall.errors import InputError
from footfall.images import same_aspect
from footfall.site.lens import Lens, Pinhole, valid_radius
from footfall.site.pose import rotation_from_angles
from footfall.site.schema import Coordinate, Name, Part, Side

Focal = Annotated[float, Field(ge=1, le=1e7)]
Centre = Annotated[float, Field(ge=-1e7, le=1e7)]
Angle = Annotated[float, Field(ge=-360, le=360)]

_PERSON_OUTLINE_M = np.array(
    [(0, 0, 1.75)]
    + [(x * r, y * r, z) for r, z in [(0.15, 0), (0.3, 1.2)] for x, y in [(1, 0), (0, 1), (-1, 0), (0, -1)]]
)


class Camera(Part):
    name: Name
    width_px: Side
    height_px: Side
    focal_px: tuple[Focal, Focal]
    centre_px: tuple[Centre, Centre]
    position_m: tuple[Coordinate, Coordinate, Coordinate]
    heading_deg: Angle
    """Where it looks: 0 is along +x, 90 along +y."""
    tilt_down_deg: Angle
    """0 is level, 90 straight down."""
    roll_deg: Angle = 0.0
    """Clockwise, seen from behind the camera."""
    mirrored: bool = False
    """The image is flipped left to right, or the site's axes are left-handed."""
    lens: Lens = Pinhole()

    @field_validator("position_m")
    @classmethod
    def _above_the_floor(cls, position_m: tuple[float, float, float]) -> tuple[float, float, float]:
        if position_m[2] <= 0:
            raise ValueError(f"z = {position_m[2]:g} is not above the floor; give the camera's place, z up")
        return position_m

    @property
    def rotation(self) -> np.ndarray:
        """Its rows are the image's right, down and forward, in site axes."""
        rotation = rotation_from_angles(self.heading_deg, self.tilt_down_deg, self.roll_deg)
        if self.mirrored:
            rotation[0] *= -1
        return rotation

    def project(self, points_m: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Pixels (..., 2) of points (..., 3), and which are valid: in front, within the lens's angle.

        A valid pixel may lie outside the image. An invalid one is finite and means nothing.
        """
        points_m = np.asarray(points_m)
        x, y, z = self.rotation @ (points_m - np.array(self.position_m)).reshape(-1, 3).T
        valid = (z > 1e-9) & (x * x + y * y <= np.square(valid_radius(self.lens) * z))
        x, y = (np.divide(side, z, out=np.zeros_like(z), where=valid) for side in (x, y))
        x, y = self.lens.distort(x, y)
        (fx, fy), (cx, cy), shape = self.focal_px, self.centre_px, points_m.shape[:-1]
        return np.stack([x * fx + cx, y * fy + cy], axis=-1).reshape(*shape, 2), valid.reshape(shape)

    def sees(self, points_m: ArrayLike) -> np.ndarray:
        """Which points (..., 3) fall inside the image. Walls and people in the way are not known."""
        pixels, valid = self.project(points_m)
        x, y = pixels[..., 0] + 0.5, pixels[..., 1] + 0.5
        return valid & (x >= 0) & (x <= self.width_px) & (y >= 0) & (y <= self.height_px)

    def rays(self, pixels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Unit directions (..., 3) through pixels (..., 2), and which pixels the lens can really make."""
        pixels = np.asarray(pixels, float)
        distorted = ((pixels - self.centre_px) / self.focal_px).reshape(-1, 1, 2)
        ideal = self.lens.undistort(distorted) if pixels.size else distorted
        directions = np.insert(ideal.reshape(pixels.shape), 2, 1.0, axis=-1) @ self.rotation
        directions /= np.linalg.norm(directions, axis=-1, keepdims=True)
        # OpenCV's undistortion does not say when it has failed, so go there and back.
        again, valid = self.project(directions + self.position_m)
        return directions, valid & (np.abs(again - pixels).max(axis=-1) < 0.05)

    def to_floor(self, pixels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Floor x and y (..., 2) under pixels (..., 2), and which are valid. Above the horizon: NaN."""
        directions, valid = self.rays(pixels)
        valid &= directions[..., 2] < 0
        reach_m = self.position_m[2] / np.where(valid, -directions[..., 2], np.nan)
        return self.position_m[:2] + directions[..., :2] * reach_m[..., None], valid

    def person_boxes(self, positions_m: np.ndarray) -> np.ndarray:
        """The box (n, 4) of a person of usual size at each floor position; NaN if it is out of view."""
        pixels, valid = self.project(np.insert(positions_m, 2, 0, axis=1)[:, None] + _PERSON_OUTLINE_M)
        boxes = np.hstack([pixels.min(axis=1), pixels.max(axis=1)]) + 0.5
        boxes = boxes.clip(0, (self.width_px, self.height_px) * 2)
        in_view = valid.all(axis=1) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        return np.where(in_view[:, None], boxes, np.nan)

    def has_aspect(self, width_px: int, height_px: int) -> bool:
        return same_aspect((width_px, height_px), (self.width_px, self.height_px))

    def resized(self, width_px: int, height_px: int) -> Self:
        """The camera whose images are this one's, resized. Another shape is a crop, and is refused."""
        if not self.has_aspect(width_px, height_px):
            raise InputError(
                f"camera {self.name} is calibrated for {self.width_px}x{self.height_px}, and "
                f"{width_px}x{height_px} has another aspect ratio: calibrate it for that size"
            )
        return self.stretched(width_px, height_px)

    def stretched(self, width_px: int, height_px: int) -> Self:
        """Like `resized`, for images known to be stretched to another shape."""
        scale = np.array([width_px / self.width_px, height_px / self.height_px])
        focal_px, centre_px = self.focal_px * scale, np.add(self.centre_px, 0.5) * scale - 0.5
        return self._with(width_px=width_px, height_px=height_px, focal_px=focal_px, centre_px=centre_px)

    def cropped(self, left_px: int, top_px: int, width_px: int, height_px: int) -> Self:
        """The camera whose images are that window of this one's. It may reach past the edges."""
        centre_px = np.subtract(self.centre_px, (left_px, top_px))
        return self._with(width_px=width_px, height_px=height_px, centre_px=centre_px)

    def perturbed(self, rng: np.random.Generator, angle_deg: float, shift_m: float = 0.0) -> Self:
        """A slightly wrong calibration: normal noise of these deviations on each angle and coordinate."""
        heading, tilt, roll = rng.normal((self.heading_deg, self.tilt_down_deg, self.roll_deg), angle_deg)
        position_m = rng.normal(self.position_m, shift_m)
        return self._with(heading_deg=heading, tilt_down_deg=tilt, roll_deg=roll, position_m=position_m)

    def _with(self, **fields: ArrayLike) -> Self:
        plain = {name: np.asarray(value).tolist() for name, value in fields.items()}
        return self.model_copy(update={k: tuple(v) if isinstance(v, list) else v for k, v in plain.items()})
