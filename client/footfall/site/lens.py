"""Lens models. Each maps between ideal (x/z, y/z) and distorted points, both in focal lengths."""

from functools import lru_cache
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import Field, field_validator

from footfall.site.schema import Part

Coefficient = Annotated[float, Field(ge=-1e6, le=1e6)]
_UNTIL_CONVERGED = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 200, 1e-10)


class Pinhole(Part):
    """OpenCV's standard model: `distortion` is k1, k2, p1, p2[, k3[, k4, k5, k6]]."""

    model: Literal["pinhole"] = "pinhole"
    distortion: tuple[Coefficient, ...] = ()

    @field_validator("distortion")
    @classmethod
    def _known_length(cls, distortion: tuple[float, ...]) -> tuple[float, ...]:
        if len(distortion) not in (0, 4, 5, 8):
            raise ValueError(f"give k1, k2, p1, p2[, k3[, k4, k5, k6]], not {len(distortion)} numbers")
        return distortion

    def distort(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not any(self.distortion):
            return x, y
        k1, k2, p1, p2, k3, k4, k5, k6 = (*self.distortion, 0, 0, 0, 0)[:8]
        r2 = x * x + y * y
        radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        scale = radial + 2 * (p1 * y + p2 * x)
        return x * scale + p2 * r2, y * scale + p1 * r2

    def undistort(self, points: np.ndarray) -> np.ndarray:
        if not any(self.distortion):
            return points
        return cv2.undistortPoints(points, np.eye(3), np.array(self.distortion), criteria=_UNTIL_CONVERGED)


class Fisheye(Part):
    """OpenCV's equidistant fisheye model: `distortion` is k1, k2, k3, k4."""

    model: Literal["fisheye"] = "fisheye"
    distortion: tuple[Coefficient, Coefficient, Coefficient, Coefficient] = (0, 0, 0, 0)

    def distort(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        k1, k2, k3, k4 = self.distortion
        radius = np.maximum(np.sqrt(x * x + y * y), 1e-12)
        angle = np.arctan(radius)
        a2 = angle * angle
        scale = angle * (1 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4)))) / radius
        return x * scale, y * scale

    def undistort(self, points: np.ndarray) -> np.ndarray:
        distortion = np.array(self.distortion, float)
        return cv2.fisheye.undistortPoints(points, np.eye(3), distortion, criteria=_UNTIL_CONVERGED)


class Tsai(Part):
    """ideal = distorted × (1 + kappa × |distorted|²). `kappa` is Tsai's kappa1 times his focal squared."""

    model: Literal["tsai"] = "tsai"
    kappa: Coefficient

    def distort(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # The cubic's root in closed form. With a negative kappa there is none past s = 1.
        s = np.maximum(np.sqrt(6.75 * abs(self.kappa) * (x * x + y * y)), 1e-12)
        third = np.sinh(np.arcsinh(s) / 3) if self.kappa >= 0 else np.sin(np.arcsin(np.minimum(s, 1)) / 3)
        return x * (3 * third / s), y * (3 * third / s)

    def undistort(self, points: np.ndarray) -> np.ndarray:
        return points * (1 + self.kappa * np.square(points).sum(axis=-1, keepdims=True))


Lens = Annotated[Pinhole | Fisheye | Tsai, Field(discriminator="model")]


@lru_cache(maxsize=1024)
def valid_radius(lens: Lens) -> float:
    """The tangent of the lens's valid angle: past it, distortion folds points back into the image."""
    radii = np.tan(np.radians(np.arange(0, 89.9, 0.02)))
    directions = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, None]
    with np.errstate(all="ignore"):
        x, y = lens.distort(radii * np.cos(directions), radii * np.sin(directions))
        growing = (np.diff(x * np.cos(directions) + y * np.sin(directions)) > 1e-12).all(axis=0)
    return float(radii[-1] if growing.all() else radii[max(growing.argmin() - 1, 0)])
