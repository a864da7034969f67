import json

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from footfall.errors import InputError
from footfall_server.commands.evaluate import evaluate

UNEVEN = np.cumsum([10, 5, 10] * 20)


def run(*arguments):
    app = typer.Typer()
    app.command()(evaluate)
    outcome = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return outcome.stdout


def scores(*arguments):
    return json.loads(run(*arguments, "--json"))


@pytest.fixture
def standing(tmp_path):
    """Files of one person who stands still in the given frames."""

    def standing(truth_frames, track_frames):
        for name, frames in ("truth.csv", truth_frames), ("tracks.csv", track_frames):
            (tmp_path / name).write_text("frame,id,x_m,y_m\n" + "".join(f"{f},1,2,3\n" for f in frames))
        return tmp_path / "truth.csv", tmp_path / "tracks.csv"

    return standing


@pytest.mark.parametrize("truth", ["annotations_positions", "model_outputs/mvdet/gt-demo.txt"])
def test_wildtracks_known_answer(data, truth):
    files = data / "Wildtrack" / truth, data / "Wildtrack/model_outputs/mvdet/test-demo.txt"
    found = scores(*files, "--grid", "wildtrack", "--frames", "1800:1995")
    assert (found["truth_rows"], found["track_rows"], found["detected"]) == (952, 966, 904)
    assert round(found["moda"], 1) == 88.4
    assert "mota" not in found


def test_multiviewxs_known_answer(data):
    folder = data / "MultiviewX/model_outputs/tracktacular/mvx_segnet"
    found = scores(folder / "mota_gt.txt", folder / "mota_pred.txt", "--grid", "multiviewx")
    assert (round(found["mota"], 1), round(found["idf1"], 1), found["switches"]) == (90.3, 80.0, 49)


@pytest.mark.parametrize(
    ("shift_m", "hota", "mota", "moda"),
    [
        (0, 100, 100, 100),
        (0.2, 100 * 18 / 19, 100, 100),
        (0.75, 100 * 12 / 19, 100, -100),
        (1.25, 100 * 7 / 19, -100, -100),
    ],
)
def test_truth_against_itself_and_shifted(standing, shift_m, hota, mota, moda):
    truth, tracks = standing(range(20), range(20))
    tracks.write_text(tracks.read_text().replace(",2,", f",{2 + shift_m},"))
    found = scores(truth, tracks)
    assert (found["hota"], found["mota"], found["moda"]) == pytest.approx((hota, mota, moda))


def test_the_table_states_frames_directions_and_thresholds(standing):
    lines = [" ".join(line.split()) for line in run(*standing(range(0, 100, 5), range(96))).splitlines()]
    assert lines[0] == "Floor positions on 20 frames, 0:95 in steps of 5"
    assert "Left out: 76 track rows on other frames" in lines
    assert "MODA 100.00 % higher within 0.5 m" in lines
    assert "ID switches 0 lower within 1 m" in lines


@pytest.mark.parametrize(
    ("truth", "tracks", "options", "misses", "false_positives"),
    [
        (range(100), range(3, 100), "", 3, 0),
        (range(100), [], "", 100, 0),
        (range(100), [*range(20), *range(80, 100)], "", 60, 0),
        ([*range(50), *range(53, 100)], range(102), "", 0, 5),
        ([1, 2, 4], [1, 2, 3, 4], "", 0, 1),
        ([*range(0, 50, 5), *range(55, 100, 5)], range(100), "", 0, 1),
        (UNEVEN, range(600), "", 0, 0),
        (UNEVEN, UNEVEN[30:], "--frames 251:", 0, 0),
        (range(100), range(50, 100), "--frames 50:99", 0, 0),
        (range(100), range(50, 100), "--frames 0:99", 50, 0),
        (range(100), range(0, 100, 5), "--on tracked", 0, 0),
        (range(100), range(0, 100, 5), "--on labelled", 80, 0),
        (range(50), range(100), "--on labelled", 0, 0),
        (range(50), range(100), "--on all", 0, 50),
    ],
)
def test_which_frames_count(standing, truth, tracks, options, misses, false_positives):
    found = scores(*standing(truth, tracks), *options.split())
    assert (found["misses"], found["false_positives"]) == (misses, false_positives)


@pytest.mark.parametrize(
    ("truth", "tracks", "options", "message"),
    [
        (range(100), range(50, 100), "", "give --frames 50:99 to score those"),
        (range(100), range(0, 100, 5), "--frames 0:99", "give --on tracked"),
        (range(50), range(100), "", "50 frames in 50:99 have tracks but no truth"),
        (range(0, 100, 5), range(1, 100, 5), "", "none in common"),
        (range(100), range(100), "--frames 200:300", "none in 200:300"),
        ([], range(100), "", "no rows"),
        ([1, 2], [1, 2, 2], "", "ID 1 stands twice in frame 2 of the tracks"),
    ],
)
def test_doubtful_frames_are_asked_about(standing, truth, tracks, options, message):
    with pytest.raises(InputError, match=message):
        run(*standing(truth, tracks), *options.split())


def test_jsonl_says_which_frames_were_tracked(standing):
    truth, tracks = standing(range(100), [])
    person = {"id": 1, "position_m": [2, 3]}
    lines = [{"frame": frame, "tracks": [person] * (frame > 50)} for frame in range(50, 100, 2)]
    tracks.write_text("\n".join(map(json.dumps, lines)))
    found = scores(truth, tracks)
    assert (found["truth_rows"], found["misses"]) == (25, 1)


def test_the_tracks_pick_boxes_or_floor_when_the_truth_has_both(standing):
    truth, tracks = standing([], [1])
    truth.write_text("1,1,10,20,30,60,1,2.1,3,0\n")
    assert [scores(truth, other)["kind"] for other in (tracks, truth)] == ["floor", "boxes"]
    truth.write_text("1,1,10,20,30,60,1,-1,-1,-1\n")
    with pytest.raises(InputError, match="the truth has boxes and the tracks have floor positions"):
        run(truth, tracks)


def test_the_rules_come_from_the_path_or_are_asked_for(tmp_path):
    (tracks := tmp_path / "tracks.txt").write_text("1,1,10,20,30,60,1\n1,2,90,20,30,60,1\n")
    for name in "MOT17-01.txt", "MOT20-01.txt", "gt.txt":
        (tmp_path / name).write_text("1,1,10,20,30,60,1,1,1\n1,2,90,20,30,60,0,6,1\n")
    assert scores(tmp_path / "MOT17-01.txt", tracks)["false_positives"] == 1
    assert scores(tmp_path / "MOT20-01.txt", tracks)["false_positives"] == 0
    assert scores(tmp_path / "gt.txt", tracks, "--rules", "mot20")["false_positives"] == 0
    with pytest.raises(InputError, match="give --rules"):
        run(tmp_path / "gt.txt", tracks)


def test_a_position_that_is_not_a_number_is_refused(standing):
    truth, tracks = standing([1, 2], [1, 2])
    tracks.write_text(tracks.read_text().replace("2,1,2,", "2,1,nan,"))
    with pytest.raises(InputError, match="a position in frame 2 of the tracks is not a number"):
        run(truth, tracks)
