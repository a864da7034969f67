import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footfall.errors import InputError, LimitError
from footfall.site import Site
from footfall.site.coverage import Coverage
from footfall.site.plausibility import questions


def test_round_trips(lobby, tmp_path):
    site = lobby.model_copy(update={"name": 'Café "[\n1,\n]"'})
    site.save(tmp_path / "site.toml")
    assert Site.load(tmp_path / "site.toml") == site
    assert Site.model_validate_json(site.model_dump_json()) == site
    assert "position_m = [-1.0, 4.0, 3.0]" in site.to_toml()


def test_a_file_saved_on_windows_is_the_same_site(lobby, lobby_text, tmp_path):
    (tmp_path / "site.toml").write_text(lobby_text, encoding="utf-8-sig", newline="\r\n")
    assert Site.load(tmp_path / "site.toml") == lobby


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"pinhole"', '"omnidirectional"', "'pinhole', 'fisheye', 'tsai'"),
        ("0.02, 0, 0]", "0.02]", "not 2 numbers"),
        ("tilt_down_deg = 20", "tilt_deg = 20", "tilt_down_deg: Field required"),
        ("[-1, 4, 3]", "[-1, 4, -3]", "not above the floor"),
        ("[-1, 4, 3]", "[-1, nan, 3]", "position_m"),
        ("[0, 12]", "[12, 0]", "lowest value, then the highest"),
        ("[0, 12]", "[0, 1200]", "limit of 1000 m"),
        ('"east"', '"west"', "2 cameras are named west"),
        ('"east"', '"../east"', "letters and digits"),
        ('name = "Lobby"', "format_version = 2", "format_version"),
        ("= 20", "= 20,5", "line 15"),
        ("= 20", '= "20 deg"', "tilt_down_deg"),
        ("= 20", "= " + "[" * 5000, "not valid TOML"),
    ],
)
def test_faults_are_named(edited, old, new, cause):
    with pytest.raises(InputError, match=cause):
        edited(old, new)


def test_numbers_in_quotes_are_numbers(lobby, edited):
    assert edited("= 20", '= "20"') == lobby


def test_limits_are_named(lobby):
    with pytest.raises(LimitError, match="1,000,000"):
        Site.from_toml("#" * 1_000_001)
    crowded = lobby.model_copy(update={"cameras": lobby.cameras * 129})
    with pytest.raises(InputError, match="at most 256"):
        Site.from_toml(crowded.to_toml())


@pytest.mark.filterwarnings("error")
def test_any_number_gives_a_site_or_a_clear_error(edited):
    @given(st.sampled_from(["1920", "800", "959.5", "13", "3.5", "25", "-0.1", "0.02", "12"]), st.floats())
    def check(old, number):
        with contextlib.suppress(InputError):
            site = edited(old, str(number))
            questions(Coverage.of(site))
            assert site.geometry_difference(site) is None

    check()


def test_selection_keeps_the_sites_order(lobby):
    assert lobby.select(["east", "west"]).camera_names == ("west", "east")
    assert lobby.select(["east"]).cameras == lobby.cameras[1:]
    with pytest.raises(InputError, match="no camera 'C3'; its cameras are west, east"):
        lobby.select(["east", "C3"])


def test_names_and_resizing_leave_the_geometry_alone(lobby, edited):
    small = lobby.model_copy(update={"cameras": tuple(camera.resized(854, 480) for camera in lobby.cameras)})
    for site in small, edited("Lobby", "Hall"), edited("west", "door"), edited("= 180", "= -180"):
        assert site.geometry_difference(lobby) is None
        assert lobby.geometry_difference(site) is None


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        ("[-1, 4, 3]", "[-1, 4.5, 3]", "west has moved by 0.50 m"),
        ("= 180", "= 175", "east has turned by 5.00 degrees"),
        ("= 180", "= 180\nmirrored = true", "east has been mirrored"),
        ("[0, 8]", "[0, 9]", "y 0 to 9 m, but was x 0 to 12 m, y 0 to 8 m"),
        ("[800, 800]", "[810, 810]", "east has another focal length"),
        ("-0.1", "-0.12", "lens distortion"),
        ("1080", "1440", "west has another aspect ratio"),
    ],
)
def test_changed_geometry_is_named(lobby, edited, old, new, difference):
    assert difference in edited(old, new).geometry_difference(lobby)


def test_cameras_pair_by_order(lobby):
    assert "has moved" in lobby.model_copy(update={"cameras": lobby.cameras[::-1]}).geometry_difference(lobby)
    assert "are east, but were west, east" in lobby.select(["east"]).geometry_difference(lobby)
