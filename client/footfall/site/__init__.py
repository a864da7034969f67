"""Where the cameras and the floor are. Lengths are metres, z is up, and the floor is z = 0."""

from footfall.site.calibration import camera_from_matrices
from footfall.site.camera import Camera
from footfall.site.datasets import import_site
from footfall.site.layout import Layout
from footfall.site.lens import Fisheye, Pinhole, Tsai
from footfall.site.model import Floor, Site, load_layout
from footfall.site.shapes import Area, Line

__all__ = [
    "Area",
    "Camera",
    "Fisheye",
    "Floor",
    "Layout",
    "Line",
    "Pinhole",
    "Site",
    "Tsai",
    "camera_from_matrices",
    "import_site",
    "load_layout",
]
