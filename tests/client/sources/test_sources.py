from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall.sources.cameras import Cameras
from footfall.sources.detection_file import DetectionFile
from footfall.sources.folder import ImageFolder
from footfall.sources.video import VideoFile
from tests.toys import picture, write_video


def stamps(source):
    return [(capture.frame, round(capture.time_s, 3)) for capture in source]


def folder_of(path, *names):
    path.mkdir(parents=True)
    for name in names:
        cv2.imwrite(str(path / name), picture())
    return path


def test_video_frames_count_from_one_and_keep_their_uneven_times(tmp_path):
    path = write_video(tmp_path / "café: walk.mp4", [picture()] * 4, times_ms=[0, 100, 150, 400])
    times = [time_s for _, time_s in stamps(VideoFile(path))]
    assert np.diff(times) == pytest.approx([0.1, 0.05, 0.25], abs=0.002)
    assert stamps(VideoFile(path, 5, FrameRange(2, 3))) == [(2, 0.4), (3, 0.6)]


def test_a_phone_video_comes_upright(tmp_path):
    with av.open(tmp_path / "phone.mp4", "w") as container:
        stream = container.add_stream("libx264", Fraction(10), width=320, height=240)
        stream.set_display_rotation(-90)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(picture((0, 0)), "bgr24")) + stream.encode())
    (capture,) = VideoFile(tmp_path / "phone.mp4")
    assert capture.content.shape == (320, 240, 3)
    assert capture.content[3, -3, 0] > 200


def test_a_video_cut_short_gives_what_it_has_and_a_warning(tmp_path, caplog):
    noise = np.random.default_rng(0).integers(0, 255, (30, 240, 320, 3), np.uint8)
    path = write_video(tmp_path / "cut.mp4", noise)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 5 < len(stamps(VideoFile(path))) < 25
    assert "cut short" in caplog.text


def test_what_is_no_video_is_named(tmp_path):
    (tmp_path / "notes.mp4").write_text("hello")
    with pytest.raises(InputError, match=r"notes\.mp4 cannot be read as a video"):
        VideoFile(tmp_path / "notes.mp4")


def test_the_last_number_in_a_name_is_the_frame(tmp_path):
    folder = folder_of(tmp_path / "cam", "cam2_100.JPG", "cam2_9.png", "cam2_20.bmp", "._cam2_9.png")
    (folder / "Thumbs.db").touch()
    assert stamps(ImageFolder(folder, 10)) == [(9, 0.9), (20, 2), (100, 10)]


@pytest.mark.parametrize(
    ("names", "cause"),
    [((), "no images"), (("a.jpg",), "no frame number"), (("1.jpg", "01.png"), "both frame 1")],
)
def test_an_ambiguous_folder_is_refused(tmp_path, names, cause):
    with pytest.raises(InputError, match=cause):
        ImageFolder(folder_of(tmp_path / "cam", *names), 10)


def test_a_motchallenge_sequence_states_its_rate(tmp_path):
    folder = folder_of(tmp_path / "sequence" / "img1", "000001.jpg")
    (folder.parent / "seqinfo.ini").write_text("\ufeff[Sequence]\r\nframeRate=14\r\n")
    assert ImageFolder(folder).fps == 14


def test_cameras_are_joined_by_frame_number(tmp_path):
    left = ImageFolder(folder_of(tmp_path / "a", "1.jpg", "2.jpg", "4.jpg"), 10)
    right = ImageFolder(folder_of(tmp_path / "b", "2.jpg", "3.jpg"), 10)
    sets = [(capture.frame, "".join(capture.content)) for capture in Cameras({"a": left, "b": right})]
    assert sets == [(1, "a"), (2, "ab"), (3, "b"), (4, "a")]
    with pytest.raises(InputError, match="rates differ"):
        Cameras({"a": left, "b": ImageFolder(tmp_path / "b", 12)})


@pytest.mark.parametrize(
    ("stated", "sent"),
    [
        ([1, 2, 3, 6], [1, 2, 3, 4, 5, 6]),
        ([0, 5, 10, 20], [0, 5, 10, 15, 20]),
        ([10, 15, 25, 35], [10, 15, 25, 35]),
    ],
)
def test_frames_with_nobody_in_them_are_put_back_at_the_usual_step(tmp_path, stated, sent):
    (tmp_path / "det.txt").write_text("".join(f"{frame},-1,10,10,20,40,0.9\n" for frame in stated))
    captures = list(DetectionFile(tmp_path / "det.txt", 5))
    assert [capture.frame for capture in captures] == sent
    assert [len(capture.content.scores) for capture in captures] == [frame in stated for frame in sent]


def test_a_vast_gap_between_frames_costs_little(tmp_path):
    (tmp_path / "det.txt").write_text("".join(f"{frame},-1,10,10,20,40,0.9\n" for frame in (1, 2, 10**9)))
    assert DetectionFile(tmp_path / "det.txt", 5).count < 2000


def test_a_detection_files_own_times_are_used(tmp_path):
    (tmp_path / "det.csv").write_text(
        "frame,time_s,score,x_m,y_m\n1,7.0,0.9,1,1\n2,7.5,0.9,1,1\n4,7.7,0.9,1,1\n"
    )
    assert stamps(DetectionFile(tmp_path / "det.csv")) == [(1, 7), (2, 7.5), (3, 7.6), (4, 7.7)]
