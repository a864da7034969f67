"""The demo's site: four cameras on poles at the corners of a square."""

from footfall.site import Camera, Floor, Pinhole, Site
from footfall_server.simulation.scene import Scene

PLAZA_FPS = 10.0
PLAZA_DEMO_SEED = 1_000_000
"""The demo scores itself on this seed, so nothing may be trained or tuned on it."""


def plaza_scene(seed: int, people: int = 36) -> Scene:
    """About seven in ten of the people are on the floor. The others are on their way in or out."""
    return Scene(plaza_site(), people, seed)


def plaza_site() -> Site:
    poles = {
        "southwest": ((-1.0, -1.0, 4.4), 40.0),
        "southeast": ((17.0, -1.0, 4.6), 140.0),
        "northeast": ((17.0, 13.0, 4.4), -140.0),
        "northwest": ((-1.0, 13.0, 4.6), -40.0),
    }
    cameras = tuple(
        Camera(
            name=name,
            width_px=640,
            height_px=360,
            focal_px=(450, 450),
            centre_px=(319.5, 179.5),
            position_m=position_m,
            heading_deg=heading_deg,
            tilt_down_deg=18,
            lens=Pinhole(distortion=(-0.06, 0.01, 0, 0)),
        )
        for name, (position_m, heading_deg) in poles.items()
    )
    return Site(name="plaza", floor=Floor(x_m=(0, 16), y_m=(0, 12)), cameras=cameras)
