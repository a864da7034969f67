import json
import shutil

import numpy as np
import onnxruntime as ort
import pytest

from footfall.errors import DeviceError, InputError, NotFoundError
from footfall_server.detection import runtime
from footfall_server.detection.catalog import find_package
from footfall_server.detection.models import load_model
from footfall_server.detection.package import Package, ScoreMapping, new_package_folder
from tests import toys


@pytest.fixture
def package(tmp_path, toy_models):
    return shutil.copytree(toy_models / "boxes", tmp_path / "installed" / "boxes")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_score_mapping_moves_the_operating_point_to_a_half():
    mapping = ScoreMapping(bias=-np.log(9), origin="test")
    assert mapping(np.array([0, 0.5, 0.9, 1])) == pytest.approx([0, 0.1, 0.5, 1], abs=1e-5)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 2}, "format_version"),
        ({"kind": "floor"}, "name their site"),
        ({"score_mapping": None}, "score_mapping"),
        ({"precisions": ["fp32", "int8"]}, "model.int8.onnx is missing"),
        ({"input": {"sizes": [[0, 5]]}}, "input.sizes"),
    ],
)
def test_a_wrong_manifest_is_refused_by_field(package, changes, cause):
    edit_manifest(package, **changes)
    with pytest.raises(InputError, match=cause):
        Package.load(package)


def test_a_damaged_graph_is_refused(package):
    (package / "model.onnx").write_bytes(b"version https://git-lfs")
    with pytest.raises(InputError, match="cannot load"):
        load_model(Package.load(package), "cpu")


def test_warming_up_finds_a_manifest_that_does_not_fit_its_graph(package):
    edit_manifest(package, input={"sizes": [[64, 64]]})
    with pytest.raises(DeviceError, match="does not run on cpu"):
        load_model(Package.load(package), "cpu").warm_up()


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_silently_falls_back_to_the_cpu_is_refused(package, monkeypatch):
    # The GPU build lists CUDA on a machine without a GPU, and then runs the session on the CPU.
    monkeypatch.setattr(ort, "get_available_providers", lambda: [runtime.CUDA, runtime.CPU])
    with pytest.raises(DeviceError, match=r"on cuda.*driver 580.*--device cpu"):
        load_model(Package.load(package), "auto")


def test_a_containers_quota_caps_the_threads(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "CPU_QUOTA_FILE", tmp_path / "cpu.max")
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    assert runtime.session_options().intra_op_num_threads == 1


def test_models_are_found_by_name_or_origin_but_a_wrong_path_is_not_guessed(package, monkeypatch):
    monkeypatch.setenv("FOOTFALL_MODELS", str(package.parent))
    edit_manifest(package, source="maker/boxes")
    assert find_package("boxes").folder == find_package("maker/boxes").folder == package
    with pytest.raises(NotFoundError, match="footfall model list"):
        find_package("elsewhere/boxes")


def test_a_package_appears_whole_or_not_at_all_and_replaces_nothing(package):
    def fail_halfway():
        with new_package_folder(package.parent / "new") as folder:
            (folder / "model.onnx").touch()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert list(package.parent.iterdir()) == [package]
    with pytest.raises(InputError, match="already exists"), new_package_folder(package):
        pass


def test_each_box_is_described_by_its_own_crop(toy_models):
    embedder = load_model(Package.load(toy_models / "colour"), "cpu")
    image = np.repeat(np.arange(11, dtype=np.uint8) * 20, 10)[None, :, None].repeat(30, 0).repeat(3, 2)
    boxes = np.array([[10 * index, -5, 10 * index + 10, 50] for index in range(10)] + [[900, 900, 950, 990]])
    assert embedder.embed(image, boxes)[:, 0].tolist() == [20 * index for index in range(11)]


def test_colours_or_an_embedding_model_keep_apart_people_who_swap_places_unseen(client):
    def frame(*people):
        image = toys.picture(*[(column, 10) for column, _ in people])
        for column, channel in people:
            image[90:124, (column - 2) * 8 : (column + 3) * 8, channel] = 255
        return image

    def left_id_after_the_swap(**options):
        before, after = frame((15, 0), (20, 1)), frame((15, 1), (20, 0))
        script = [(before, step / 10) for step in range(30)] + [(after, 4.4 + step / 10) for step in range(5)]
        with client.stream("swap", **options) as stream:
            results = list(stream.track_all(script))
        first, last = (
            min(result.tracks, key=lambda track: track.box[0]).id for result in (results[29], results[-1])
        )
        return "same" if first == last else "other"

    assert left_id_after_the_swap() == left_id_after_the_swap(embedding_model="colour") == "other"


def test_doctor_reports_on_a_model_and_fails_on_an_inexact_fp16_graph(footfall, package):
    report = footfall("doctor", "--model", package)
    assert "on CPUExecutionProvider" in report
    assert "runs a second" in report
    wrong = toys.onnx.load(package / "model.onnx")
    next(constant for constant in wrong.graph.initializer if constant.name == "full").float_data[0] = 400
    toys.onnx.save(wrong, package / "model.fp16.onnx")
    edit_manifest(package, precisions=["fp32", "fp16"])
    assert "FAIL  boxes: fp16 differs" in footfall("doctor", "--model", package, ok=False)


def test_model_list_shows_installed_and_served_models(footfall, package, server):
    assert "boxes" in footfall("model", "list", env={"FOOTFALL_MODELS": str(package.parent)})
    assert "colour" in footfall("model", "list", "--server", server.address)
