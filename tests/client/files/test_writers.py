import json
from dataclasses import replace

import av
import numpy as np
import pytest

from footfall.errors import InputError
from footfall.files import Table, open_writer, read_table
from footfall.files.video.drawing import colour_of
from footfall.results import Drop, Result, Tracks
from footfall.site import Camera, Floor, Site

TEXT = [".txt", ".csv", ".jsonl"]
PLACES = {"boxes": [[40.25, 60, 120, 220], [200, 60, 280, 220.5]], "positions_m": [[2.125, 3], [4, -0.5]]}


def result(time_s, kind="boxes", people=2):
    columns = [1, 2], [0.9, 0.25], [True, False], [[0.0, 1], [2, 3]]
    places = {kind: np.array(PLACES[kind])[:people]}
    return Result(0, time_s, "e1", Tracks(*(np.array(column)[:people] for column in columns), **places))


def dropped(time_s):
    nobody = replace(result(time_s, people=0).tracks, boxes=None)
    return Result(0, time_s, "e1", nobody, drop=Drop("undecodable", "not an image"))


def grey(width, height):
    return np.full((height, width, 3), 90, np.uint8)


def decoded(path):
    with av.open(str(path)) as video:
        assert (video.streams.video[0].codec.name, video.streams.video[0].pix_fmt) == ("h264", "yuv420p")
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in video.decode(video=0)]


def painted(picture, track_id):
    return np.abs(picture.astype(int) - colour_of(track_id)).max(axis=-1) < 40


@pytest.mark.parametrize("kind", PLACES)
@pytest.mark.parametrize("extension", TEXT)
def test_what_is_written_reads_back(tmp_path, extension, kind):
    steps = [(1, dropped(0.0)), (2, result(0.1, kind, 0)), (3, result(0.2, kind)), (5, result(0.4, kind, 1))]
    with open_writer(path := tmp_path / f"out{extension}", fps=10) as writer:
        assert not writer.needs_images
        for frame, each in steps:
            writer.write(frame, each, None)
    table, expected = read_table(path), Table.from_tracks((frame, each.tracks) for frame, each in steps)
    assert table.frames.tolist() == [3, 3, 5]
    for column in "frames", "ids", "scores", "boxes", "positions_m":
        np.testing.assert_equal(getattr(table, column), getattr(expected, column))
    if extension != ".txt":
        assert table.times_s.tolist() == [0.2, 0.2, 0.4]


def test_jsonl_keeps_a_line_for_a_dropped_frame_set(tmp_path):
    with open_writer(path := tmp_path / "out.jsonl", fps=10) as writer:
        writer.write(4, dropped(0.0), None)
    assert json.loads(path.read_text())["drop"] == {"reason": "undecodable", "message": "not an image"}
    assert read_table(path).frame_numbers.tolist() == [4]


@pytest.mark.parametrize(
    ("name", "message"), [("a.avi", "must end in"), ("no/a.csv", "no folder"), ("folder.csv", "directory")]
)
def test_a_bad_path_is_refused_at_once(tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=message):
        open_writer(tmp_path / name, fps=10)


def interrupted_run(path, frames):
    with open_writer(path, fps=10) as writer:
        for frame in range(frames):
            writer.write(frame, result(frame / 10), {"camera": grey(320, 240)})
        raise KeyboardInterrupt


@pytest.mark.parametrize("extension", [*TEXT, ".mp4"])
def test_an_interrupted_run_keeps_the_old_file_or_leaves_a_valid_one(tmp_path, extension):
    (path := tmp_path / f"out{extension}").write_text("earlier run")
    with pytest.raises(KeyboardInterrupt):
        interrupted_run(path, frames=0)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier run"]
    with pytest.raises(KeyboardInterrupt):
        interrupted_run(path, frames=3)
    assert len(decoded(path) if extension == ".mp4" else read_table(path).frame_numbers) == 3


@pytest.mark.parametrize("extension", [*TEXT, ".mp4"])
def test_a_completed_run_without_results_replaces_the_old_file(tmp_path, extension):
    (path := tmp_path / f"out{extension}").write_text("earlier run")
    with open_writer(path, fps=10):
        pass
    assert len(decoded(path)) == 1 if extension == ".mp4" else len(read_table(path)) == 0


def test_video_is_timed_by_capture_and_shows_predictions_as_fainter(tmp_path):
    image, start_s = grey(320, 240), 1.8e9
    with open_writer(path := tmp_path / "out.mp4", fps=10) as writer:
        for frame, each in enumerate(
            [dropped(0), result(start_s), result(start_s + 0.1), result(start_s + 2)]
        ):
            writer.write(frame, each, {"camera": image})
    times_s, pictures = zip(*decoded(path), strict=True)
    assert times_s == pytest.approx([0, 0.1, 2], abs=1e-3)
    assert (image == 90).all()
    assert painted(pictures[-1][70:210, 40], 1).all()
    predicted_edge = np.abs(pictures[-1][70:210, 200].astype(int) - 90).max(axis=-1) > 40
    assert 0.2 < predicted_edge.mean() < 0.9


@pytest.mark.parametrize(
    ("size", "expected"), [((641, 363), (640, 364)), ((8000, 2000), (1920, 480)), ((3, 5), (192, 320))]
)
def test_video_takes_any_size_and_a_change_of_size(tmp_path, size, expected):
    with open_writer(path := tmp_path / "out.mp4", fps=29.97) as writer:
        for frame, images in enumerate([{"camera": grey(*size)}, {"camera": grey(100, 100)}, {}]):
            writer.write(frame, result(frame), images)
    assert [picture.shape[1::-1] for _, picture in decoded(path)] == [expected] * 3


@pytest.mark.parametrize("kind", PLACES)
def test_video_without_images_widens_to_everyone(tmp_path, kind):
    near = result(1, kind)
    far = replace(near.tracks, ids=np.array([3, 4]), **{kind: getattr(near.tracks, kind) * 12})
    with open_writer(path := tmp_path / "out.mp4", fps=10) as writer:
        for frame, each in enumerate([result(0, kind, 0), near, replace(near, time_s=2, tracks=far)]):
            writer.write(frame, each, None)
    pictures = [picture for _, picture in decoded(path)]
    assert [painted(picture, 1).sum() > 10 for picture in pictures] == [False, True, False]
    assert painted(pictures[2], 3).sum() > 10


def test_floor_tracks_show_on_the_plan_and_only_in_views_that_see_them(tmp_path):
    optics = {"width_px": 640, "height_px": 360, "focal_px": (400, 400), "centre_px": (320, 180)}
    cameras = [
        Camera(name=name, position_m=(-3, 3, 3), heading_deg=heading, tilt_down_deg=20, **optics)
        for name, heading in [("facing", 0), ("away", 180), ("absent", 0), ("late", 0)]
    ]
    site = Site(floor=Floor(x_m=(0, 6), y_m=(-1, 6)), cameras=cameras)
    with open_writer(path := tmp_path / "out.mp4", fps=10, site=site) as writer:
        for frame, names in enumerate([["facing", "away"], ["facing", "away", "late"]]):
            writer.write(frame, result(frame, "positions_m"), dict.fromkeys(names, grey(1280, 720)))
    paint = painted(decoded(path)[-1][1], 1)
    views = [paint[top : top + 270, left : left + 480].any() for top in (40, 318) for left in (8, 496)]
    assert views == [True, False, False, True]
    assert paint[:, 984:].any()
