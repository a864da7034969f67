"""A seeded scene of walkers, seen by any calibrated camera, with exact truth."""

from footfall_server.simulation.dataset import write_dataset
from footfall_server.simulation.gigapixel import gigapixel_scene, training_cuts
from footfall_server.simulation.plaza import PLAZA_DEMO_SEED, PLAZA_FPS, plaza_scene, plaza_site
from footfall_server.simulation.scene import Scene
from footfall_server.simulation.shot import Shot, Sightings, View

__all__ = [
    "PLAZA_DEMO_SEED",
    "PLAZA_FPS",
    "Scene",
    "Shot",
    "Sightings",
    "View",
    "gigapixel_scene",
    "plaza_scene",
    "plaza_site",
    "training_cuts",
    "write_dataset",
]
