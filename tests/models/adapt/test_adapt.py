"""The shipped box detector teaches, on simulated footage without labels."""

import shutil

import pytest
from typer.testing import CliRunner

from footfall.cli import build_app
from footfall.errors import InputError
from footfall.images import read_image
from footfall.site import Floor
from footfall_models.adapt import run, students, teacher
from footfall_server.detection.package import Package
from footfall_server.simulation import Scene, plaza_site, write_dataset


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    site = plaza_site()
    cameras = tuple(
        site.cameras[0]
        .resized(256, 144)
        .model_copy(update={"name": name, "position_m": place, "heading_deg": heading, "tilt_down_deg": 22})
        for name, place, heading in (("south", (2, -3, 3), 90), ("east", (7, 2, 3), 180))
    )
    site = site.model_copy(update={"cameras": cameras, "floor": Floor(x_m=(0, 4), y_m=(0, 4))})
    folder = tmp_path_factory.mktemp("vidéo folder") / "frames"
    write_dataset(folder, [Scene(site, 7, seed=0)], frames_per_scene=40, interval_s=0.3)
    (folder / "truth.csv").unlink()
    return folder


def adapt(*arguments):
    arguments = "adapt", "--teacher=crowd", "--fps=3.3", *map(str, arguments)
    return CliRunner().invoke(build_app("adapt"), arguments, catch_exceptions=False)


@pytest.mark.parametrize("kind", ["boxes", "floor"])
def test_an_interrupted_run_carries_on_to_a_package_with_no_footage_in_it(
    footage, tmp_path, monkeypatch, kind
):
    source = (
        [footage, f"--site={footage / 'site.toml'}"]
        if kind == "floor"
        else [footage / "Image_subsets" / "south"]
    )
    looked, look = [], teacher.Teacher.look

    def look_until_the_tenth(self, capture):
        looked.append(capture.frame)
        if len(looked) == 10:
            raise KeyboardInterrupt
        look(self, capture)

    monkeypatch.setattr(teacher.Teacher, "look", look_until_the_tenth)
    monkeypatch.setattr(students.BoxStudent, "most_steps", 300)
    monkeypatch.setattr(students.FloorStudent, "most_steps", 100)
    assert adapt(*source, f"--out={tmp_path}").exit_code == 130
    with pytest.raises(InputError, match="differs in its seed"):
        adapt(*source, f"--out={tmp_path}", "--seed=1")
    assert "× the teacher's" in adapt(*source, f"--out={tmp_path}").stdout

    assert len(looked) == 41
    manifest = Package.load(tmp_path).manifest
    assert (manifest.kind, "model-labelled by crowd" in manifest.training_data) == (kind, True)
    assert manifest.accuracy["moda"] > 30
    assert [path.name for path in tmp_path.rglob("*.jpg")] == ["report.jpg"]
    assert read_image(tmp_path / "report.jpg").any()


def test_too_little_footage_is_refused(footage, tmp_path):
    (tmp_path / "short").mkdir()
    for path in sorted((footage / "Image_subsets" / "south").iterdir())[:2]:
        shutil.copy(path, tmp_path / "short")
    with pytest.raises(InputError, match="too few to learn from"):
        adapt(tmp_path / "short", f"--out={tmp_path / 'out'}")
    assert not (tmp_path / "out" / run.WORK_FOLDER).exists()
