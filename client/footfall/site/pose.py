"""Between a camera's three readable angles and its rotation from site axes to right, down, forward."""

import numpy as np


def rotation_from_angles(heading_deg: float, tilt_down_deg: float, roll_deg: float) -> np.ndarray:
    heading, tilt, roll = np.radians([heading_deg, tilt_down_deg, roll_deg])
    ahead = np.array([np.cos(heading), np.sin(heading), 0])
    right = np.array([np.sin(heading), -np.cos(heading), 0])
    up = np.array([0, 0, 1])
    forward = np.cos(tilt) * ahead - np.sin(tilt) * up
    down = -np.sin(tilt) * ahead - np.cos(tilt) * up
    return np.array(
        [np.cos(roll) * right + np.sin(roll) * down, np.cos(roll) * down - np.sin(roll) * right, forward]
    )


def angles_from_rotation(rotation: np.ndarray) -> tuple[float, float, float]:
    """Heading, downward tilt and roll. Looking straight down, the roll makes up for any heading."""
    _, down, (x, y, z) = rotation
    heading_deg, tilt_down_deg = np.degrees([np.arctan2(y, x), np.arctan2(-z, np.hypot(x, y))])
    level_right, level_down, _ = rotation_from_angles(heading_deg, tilt_down_deg, 0)
    roll_deg = np.degrees(np.arctan2(-down @ level_right, down @ level_down))
    return float(heading_deg), float(tilt_down_deg), float(roll_deg)
