import pytest

from footfall.site import Site

LOBBY = """\
name = "Lobby"

[floor]
x_m = [0, 12]
y_m = [0, 8]

[[cameras]]
name = "west"
width_px = 1920
height_px = 1080
focal_px = [1000, 1000]
centre_px = [959.5, 539.5]
position_m = [-1, 4, 3]
heading_deg = 0
tilt_down_deg = 20

[[cameras]]
name = "east"
width_px = 1280
height_px = 720
focal_px = [800, 800]
centre_px = [639.5, 359.5]
position_m = [13, 4, 3.5]
heading_deg = 180
tilt_down_deg = 25
lens = { model = "pinhole", distortion = [-0.1, 0.02, 0, 0] }
"""


@pytest.fixture
def lobby_text():
    return LOBBY


@pytest.fixture
def lobby():
    return Site.from_toml(LOBBY)


@pytest.fixture
def edited():
    """The lobby, with the first occurrence of some text replaced."""

    def edit(old, new):
        assert old in LOBBY
        return Site.from_toml(LOBBY.replace(old, new, 1))

    return edit
