import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from footfall.cli import build_app
from footfall.errors import InputError
from footfall.images import read_image
from footfall.site import Floor, Site, import_site
from footfall.site.coverage import Coverage
from footfall.site.picture import CELL_PX, GAP_PX, site_picture


@pytest.fixture
def site_command(tmp_path, monkeypatch, lobby):
    """Runs `footfall site ...` in a folder that holds lobby.toml."""
    monkeypatch.chdir(tmp_path)
    lobby.save("lobby.toml")

    def run(*arguments):
        result = CliRunner().invoke(build_app("site"), ["site", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


def still(name, width, height, grey=200):
    cv2.imwrite(name, np.full((height, width, 3), grey, np.uint8))
    return name


def test_import_then_check_finds_wildtracks_pair(site_command, data, tmp_path):
    site_command("import", data / "Wildtrack", "--out", "wild.toml")
    assert Site.load("wild.toml") == import_site(data / "Wildtrack")
    assert "Best pair: C1+C3, which sees 100.0%" in site_command("check", "wild.toml")
    assert read_image(tmp_path / "wild.check.png").any()


def test_import_repeats_itself_but_overwrites_nothing_else(site_command, data, lobby):
    for _ in range(2):
        site_command("import", data / "Terrace")
    with pytest.raises(InputError, match="holds something else"):
        site_command("import", data / "Terrace", "--out", "lobby.toml")
    assert Site.load("lobby.toml") == lobby


@pytest.mark.parametrize(
    ("name", "sources"), [("Terrace", ["."]), ("PETS2009", ["View_001.mp4", "View_006.mp4"])]
)
def test_check_takes_folders_and_videos(site_command, data, name, sources):
    site_command("import", data / name)
    assert "Each post must" in site_command(
        "check", "site.toml", "--no-compare", *(data / name / source for source in sources)
    )


def test_check_draws_on_the_users_frames_and_questions_another_size(site_command, tmp_path):
    output = site_command("check", "lobby.toml", still("w.png", 1280, 720), still("e.png", 1280, 720))
    assert "west is calibrated for 1920x1080 but gives 1280x720" in output
    assert "east is calibrated" not in output
    assert (read_image(tmp_path / "lobby.check.png") == 200).all(axis=2).sum() > 1.5 * 640 * 360


def test_check_refuses_what_does_not_fit(site_command):
    wide, square = still("wide.png", 1280, 720), still("square.png", 640, 480)
    for arguments, cause in [
        ([wide, square], "east is calibrated for 1280x720, and 640x480 has another aspect ratio"),
        ([wide], "the cameras are west, east"),
        ([wide, wide, "--out", wide], "would overwrite"),
        (["--out", "check.toml"], "must end in"),
    ]:
        with pytest.raises(InputError, match=cause):
            site_command("check", "lobby.toml", *arguments)


def test_the_grid_lies_on_the_floor(lobby):
    camera, black = lobby.cameras[0].resized(640, 360), np.zeros((360, 640, 3), np.uint8)
    picture = site_picture(Coverage.of(lobby), {"west": black})
    view = picture[GAP_PX + 60 :, CELL_PX[0] + 2 * GAP_PX :]
    (on_line, in_cell), _ = camera.project([(2.5, 4, 0), (2.5, 4.5, 0)])
    assert view[round(on_line[1]), round(on_line[0])].max() > 50
    assert view[round(in_cell[1]), round(in_cell[0])].max() == 0


@pytest.mark.parametrize("size_m", [(0.1, 0.1), (0.1, 1000), (1000, 1000)])
def test_any_floor_within_the_limits_can_be_drawn(lobby, size_m):
    site = Site(floor=Floor(x_m=(0, size_m[0]), y_m=(0, size_m[1])), cameras=lobby.cameras)
    assert site_picture(Coverage.of(site), {}).shape == (984, 1304, 3)
