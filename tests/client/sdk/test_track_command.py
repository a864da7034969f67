import signal
import subprocess
import sys

import av
import cv2
import pytest

from footfall.files import read_table
from tests.server.service.wire import eventually
from tests.toys import box_at, picture, write_video

WALK = [picture((5 + step, 10)) for step in range(10)]


def test_a_video_goes_through_a_server_of_its_own_into_all_four_outputs(footfall, tmp_path, toy_models):
    write_video(tmp_path / "my walk é.mp4", WALK)
    outputs = [f"--out=t.{extension}" for extension in ("txt", "csv", "jsonl", "mp4")]
    assert "1 tracks in 10 frame sets" in footfall(
        "track", "my walk é.mp4", "--model", toy_models / "boxes", *outputs
    )
    for extension in ("txt", "csv", "jsonl"):
        table = read_table(tmp_path / f"t.{extension}")
        assert (table.frames.tolist(), set(table.ids)) == (list(range(1, 11)), {1})
        assert table.boxes[0] == pytest.approx(box_at(5, 10), abs=0.1)
    with av.open(tmp_path / "t.mp4") as video:
        assert len(list(video.decode(video=0))) == 10


@pytest.fixture
def recording(tmp_path):
    """Each camera sees a person of its own; C3's fourth frame is broken."""
    for number in range(1, 5):
        (tmp_path / "site" / f"C{number}").mkdir(parents=True)
        for frame in range(1, 7):
            cv2.imwrite(
                str(tmp_path / "site" / f"C{number}" / f"{frame}.png"), picture((9 * number, 7 * number))
            )
    (tmp_path / "site" / "C3" / "4.png").write_bytes(b"")


@pytest.mark.usefixtures("recording")
@pytest.mark.parametrize("sources", [["site"], ["site/C1", "site/C3"], [f"site/C{n}" for n in (1, 2, 3, 4)]])
def test_cameras_are_picked_from_a_sites_recordings(footfall, server, tmp_path, sources):
    options = "--model=floor", "--cameras=C1,C3", "--fps=5", "--frames=2:5", "--out=t.csv"
    output = footfall("track", *sources, "--server", server.address, *options)
    table = read_table(tmp_path / "t.csv")
    assert set(table.frames) == {2, 3, 4, 5}
    assert sorted(table.only([5]).positions_m[:, 0]) == pytest.approx([0.9, 2.7], abs=0.01)
    assert "camera C3: the frame cannot be decoded" in output


def test_detections_saved_by_a_spreadsheet_give_the_same_tracks(footfall, server, tmp_path):
    rows = [(frame, -1, 10.5 + frame + x, 20, 30, 80, 0.9) for frame in range(1, 9) for x in (0, 200)]
    (tmp_path / "clean.txt").write_text("".join(",".join(map(str, row)) + ",-1,-1,-1\n" for row in rows))
    saved = [";".join(map(str, row)).replace(".", ",") for row in rows[8:] + rows[:8]]
    header = "frame;id;left;top;width;height;score"
    (tmp_path / "saved.csv").write_text("\r\n".join([header, *saved]), encoding="utf-8-sig")
    for name in ("clean.txt", "saved.csv"):
        footfall("track", "--detections", name, "--fps=25", "--server", server.address)
    assert (tmp_path / "saved.tracks.csv").read_text() == (tmp_path / "clean.tracks.csv").read_text()
    assert len(read_table(tmp_path / "clean.tracks.csv")) == 16


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either a SOURCE or --detections"),
        (["absent.mp4"], "absent.mp4 does not exist"),
        (["walk.mp4", "--out=walk.mp4"], "would overwrite"),
        (["walk.mp4", "--out=t.xlsx"], "must end in"),
        (["walk.mp4", "--fps=0"], "--fps"),
        (["walk.mp4", "--frames=50:60"], "no frames in 50:60"),
        (["walk.mp4", "walk.mp4"], "need a calibrated --site"),
        (["walk.mp4", "--model=floor"], "the cameras are C1, C2, C3, C4"),
        (["walk.mp4", "--model=nonesuch"], "no detector 'nonesuch'"),
    ],
)
def test_a_wrong_call_is_explained_and_loses_nothing(footfall, server, tmp_path, arguments, cause):
    write_video(tmp_path / "walk.mp4", WALK[:2])
    (tmp_path / "walk.tracks.csv").write_text("earlier work")
    assert cause in footfall("track", "--server", server.address, *arguments, ok=False)
    assert (tmp_path / "walk.tracks.csv").read_text() == "earlier work"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_what_was_written_before_an_interruption_is_valid(server, client, tmp_path, stop):
    write_video(tmp_path / "long.mp4", WALK[:1] * 300)
    command = [
        sys.executable,
        "-m",
        "footfall",
        "track",
        "long.mp4",
        "--server",
        server.address,
        "--mode=live",
    ]
    with subprocess.Popen(
        [*command, "--out=t.csv", "--out=t.mp4"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as run:
        eventually(lambda: (tmp_path / "t.mp4").exists() and client.streams()[0].frame_sets_tracked > 8)
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate()[1]
    with av.open(tmp_path / "t.mp4") as video:
        assert len(list(video.decode(video=0))) >= 2
    assert 2 <= len(read_table(tmp_path / "t.csv")) < 300
    eventually(lambda: not client.streams())
