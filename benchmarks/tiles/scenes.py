"""A simulated scene with the places and sizes of the people in one of PANDA's stills."""

import json

import numpy as np
from scipy.optimize import least_squares

from benchmarks.footage import DATA
from footfall.site import Camera
from footfall_server.simulation import Scene
from footfall_server.simulation.gigapixel import PERSON_HEIGHT_M, mast_camera, scene_around

PANDA = DATA / "PANDA" / "coco_val2.json"
PERSON = 1
FARTHEST_M = 600


def panda_boxes(still: str) -> tuple[tuple[int, int], np.ndarray]:
    """The still's size, and its people as left, top, width, height."""
    labels = json.loads(PANDA.read_text(encoding="utf-8"))
    (image,) = (image for image in labels["images"] if image["file_name"] == f"{still}.jpg")
    people = (a for a in labels["annotations"] if (a["image_id"], a["category_id"]) == (image["id"], PERSON))
    return (image["width"], image["height"]), np.array([person["bbox"] for person in people], float)


def panda_scene(seed: int, still: str = "IMG_02_29") -> Scene:
    """Walkers start at the boxes' feet. Their sizes follow from the camera that fits the boxes best."""
    size, boxes = panda_boxes(still)
    feet_px, heights_px = boxes[:, :2] + boxes[:, 2:] * (0.5, 1), boxes[:, 3]

    def misfit(horizon_and_mast: np.ndarray) -> np.ndarray:
        camera = mast_camera(size, *horizon_and_mast)
        places_m = _places_m(camera, feet_px)
        feet, heads = (camera.project(np.insert(places_m, 2, z_m, axis=1))[0] for z_m in (0, PERSON_HEIGHT_M))
        return np.log((feet[:, 1] - heads[:, 1]) / heights_px)

    slope, intercept = np.polyfit(feet_px[:, 1], heights_px, 1)
    fit = least_squares(
        misfit, (-intercept / slope, PERSON_HEIGHT_M / slope), loss="soft_l1", f_scale=0.1, x_scale="jac"
    )
    camera = mast_camera(size, *fit.x)
    return scene_around(camera, _places_m(camera, feet_px), seed)


def _places_m(camera: Camera, feet_px: np.ndarray) -> np.ndarray:
    """Feet on steps or a bridge can lie above the flat floor's horizon. They are moved down."""
    (_, highest_px), _ = camera.project((0, FARTHEST_M, 0))
    return camera.to_floor(np.maximum(feet_px, (0, highest_px)))[0]
