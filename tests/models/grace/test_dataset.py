import json
import shutil

import cv2
import numpy as np
import pytest

from footfall.commands.options import FrameRange
from footfall.errors import InputError
from footfall_models.grace.dataset import FloorDataset, site_of
from footfall_models.grace.presets import PRESETS
from footfall_models.grace.samples import Samples


def read(folder, frames=":"):
    return FloorDataset.read(folder, site_of(folder), FrameRange.parse(frames))


@pytest.fixture
def folder(yard, tmp_path):
    return shutil.copytree(yard, tmp_path / "copy")


def test_terrace_is_read_in_order_of_frame_number(data):
    frames = read(data / "Terrace", "3001:4000").frames
    assert [frames[0].number, frames[-1].number, len(frames)] == [3010, 4000, 120]
    assert [path.parent.name for path in frames[0].paths] == ["C1", "C2", "C3", "C4"]


def test_multiviewx_labels_that_count_from_one_meet_their_images(data):
    first = read(data / "MultiviewX").frames[0]
    people = json.loads((data / "MultiviewX/annotations_positions/00001.json").read_text())
    assert (first.paths[0].name, len(first.positions_m)) == ("0000.jpg", len(people))


def test_wildtrack_is_read_as_distributed(data, tmp_path):
    for name in ("calibrations", "annotations_positions"):
        (tmp_path / name).symlink_to(data / "Wildtrack" / name)
    for camera in range(1, 8):
        (images := tmp_path / "Image_subsets" / f"C{camera}").mkdir(parents=True)
        for frame in (0, 5, 2000):  # The last has no labels, as in the original.
            cv2.imwrite(str(images / f"{frame:08}.png"), np.zeros((108, 192, 3), np.uint8))
    frames = read(tmp_path).frames
    assert [frame.number for frame in frames] == [0, 5]
    assert [5.65, 14.775] in frames[0].positions_m.round(3).tolist()


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        ("frame,x_m,y_m\n1,200,150\n2,210,150\n", "are they in metres"),
        ("frame,x_m,y_m\n1,2,1\n2,nan,1\n", "frame 2 .* not a number"),
        ("frame,x_m,y_m\n1,2,1\n900,2,1\n", "needs at least 2"),
        ("frame,id,left,top,width,height\n1,1,2,2,5,9\n", "no floor positions"),
    ],
)
def test_unusable_labels_are_refused(folder, truth, message):
    (folder / "truth.csv").write_text(truth)
    with pytest.raises(InputError, match=message):
        read(folder)


def test_labels_that_are_one_frame_off_are_refused(folder):
    (folder / "truth.csv").write_text("frame,x_m,y_m\n" + "".join(f"{frame},2,1\n" for frame in range(60)))
    with pytest.raises(InputError, match="counts frames from 0, but the images count from 1"):
        read(folder)


def test_a_missing_broken_or_misshapen_image_is_named(folder):
    path = folder / "Image_subsets/east/7.jpg"
    cv2.imwrite(str(path), np.zeros((72, 128, 3), np.uint8))
    with pytest.raises(InputError, match=r"7\.jpg.*aspect"):
        read(folder).check_images()
    path.write_bytes(b"junk")
    with pytest.raises(InputError, match=r"7\.jpg is not an image"):
        read(folder).check_images()
    path.unlink()
    with pytest.raises(InputError, match=r"frame 7 has no image in .*east"):
        read(folder)


def test_every_length_splits_into_two_parts_that_share_no_frame(site):
    for count in [*range(2, 130), 5000]:
        training, held_out = FloorDataset(site, tuple(range(count))).split()
        assert sorted(training.frames + held_out.frames) == list(range(count))
        assert 1 <= len(held_out.frames) <= max(1, count // 10)


def test_samples_depend_on_seed_and_step_and_lose_some_cameras_but_never_all(yard):
    samples, again, other = (Samples(read(yard), PRESETS["compact"], seed) for seed in (0, 0, 1))
    assert samples[5].images.equal(again[5].images)
    assert not samples[5].images.equal(other[5].images)
    assert {int(samples[step].present.sum()) for step in range(60)} == {1, 2, 3}
