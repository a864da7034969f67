import pytest

from footfall.site import Camera, Floor, Site
from footfall_server.simulation import Scene, write_dataset


@pytest.fixture(scope="session")
def site():
    poles = {"south": ((2, -3.5, 3), 90), "east": ((7.5, 2, 3), 180), "north": ((0, 7.5, 3), -70)}
    cameras = tuple(
        Camera(
            name=name,
            width_px=128,
            height_px=96,
            focal_px=(120, 120),
            centre_px=(63.5, 47.5),
            position_m=position_m,
            heading_deg=heading_deg,
            tilt_down_deg=22,
        )
        for name, (position_m, heading_deg) in poles.items()
    )
    return Site(name="yard", floor=Floor(x_m=(0, 4.8), y_m=(0, 4)), cameras=cameras)


@pytest.fixture(scope="session")
def yard(site, tmp_path_factory):
    """A user's own site in the documented layout."""
    folder = tmp_path_factory.mktemp("yard") / "frames"
    write_dataset(folder, [Scene(site, 8, seed=0)], frames_per_scene=60, interval_s=1.5)
    return folder
