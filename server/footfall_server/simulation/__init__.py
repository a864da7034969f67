"""A seeded scene of walkers, seen by any calibrated camera, with exact truth."""

from footfall_server.simulation.dataset import write_dataset
from footfall_server.simulation.plaza import PLAZA_DEMO_SEED, PLAZA_FPS, plaza_scene, plaza_site
from footfall_server.simulation.scene import Scene, View

__all__ = ["PLAZA_DEMO_SEED", "PLAZA_FPS", "Scene", "View", "plaza_scene", "plaza_site", "write_dataset"]
