import pytest

from footfall.site import Site, import_site
from footfall.site.coverage import Coverage
from footfall.site.plausibility import questions


def test_a_camera_above_an_edge_sees_the_rectangle_under_it(lobby):
    change = {"position_m": (0, 4, 4), "tilt_down_deg": 90, "heading_deg": 90}
    coverage = Coverage.of(Site(floor=lobby.floor, cameras=(lobby.cameras[0].model_copy(update=change),)))
    assert coverage.share_seen_by(1) == pytest.approx((4 * 0.96) * (4 * 1.08) / (12 * 8), abs=0.003)
    assert coverage.seen[0, :, 0].any()
    assert not coverage.seen[0, :, -1].any()
    assert coverage.best_pair() is None


def test_wildtracks_best_pair_is_the_papers(data):
    pair = Coverage.of(import_site(data / "Wildtrack")).best_pair()
    assert (pair.names, pair.covered) == (("C1", "C3"), 1)
    assert pair.overlap == pytest.approx(0.45, abs=0.025)


@pytest.mark.parametrize("name", ["Terrace", "Wildtrack", "MultiviewX"])
def test_real_calibrations_raise_no_questions(data, name):
    assert questions(Coverage.of(import_site(data / name))) == []


def test_the_lobby_raises_no_questions(lobby):
    assert questions(Coverage.of(lobby)) == []


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("[-1, 4, 3]", "[-100, 400, 300]", "west is 300 m high"),
        ("heading_deg = 0", "heading_deg = 180", "west sees none of the floor"),
        ("tilt_down_deg = 20", "tilt_down_deg = -20", "west looks upwards"),
        ("tilt_down_deg = 20", "tilt_down_deg = 0.35", "in degrees"),
        ("tilt_down_deg = 20", "tilt_down_deg = 20\nroll_deg = 180", "west is upside down"),
        ("tilt_down_deg = 20", "tilt_down_deg = 20\nmirrored = true", "mirrored (west)"),
        ("[1000, 1000]", "[4, 4]", "in pixels"),
        ("[1000, 1000]", "[1000, 750]", "stretched"),
        ("[639.5, 359.5]", "[959.5, 539.5]", "calibrated at that size"),
        ("-0.1, 0.02", "-0.4, 0", "east has a distortion"),
        ("y_m = [0, 8]", "y_m = [0, 800]", "same origin, axes and units"),
    ],
)
def test_usual_mistakes_are_questioned(edited, old, new, question):
    assert question in " ".join(questions(Coverage.of(edited(old, new))))
