import shutil
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from typer.testing import CliRunner

from footfall import Client
from footfall.cli import build_app
from footfall.commands.options import FrameRange
from footfall.errors import FootfallError, InputError
from footfall.files import Table
from footfall.local import local_server
from footfall_models.grace import export
from footfall_models.grace.dataset import FloorDataset
from footfall_models.grace.detector import Detector
from footfall_models.grace.evaluation import feeds_of
from footfall_models.grace.graphs import check_against_pytorch, write_graphs
from footfall_models.grace.loss import grace_loss
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import PRESETS
from footfall_models.grace.samples import Samples
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint
from footfall_server.detection.package import Package
from footfall_server.detection.runtime import Graph
from footfall_server.scoring import score
from footfall_server.simulation import Scene

TRAINING = "--preset=tiny", "--steps=250"


def footfall(*arguments):
    return CliRunner().invoke(build_app(arguments[0]), list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def package(yard, tmp_path_factory):
    """Its first export fails, and its second comes from repeating the command."""
    out = tmp_path_factory.mktemp("trained") / "yard"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(export, "write_graphs", lambda *_: (out / "no" / "space").touch())
        with pytest.raises(OSError, match="space"):
            footfall("train", "grace", yard, "--out", out, *TRAINING)
    assert [path.name for path in out.iterdir()] == [CHECKPOINT_FILE]
    assert Checkpoint.load(out / CHECKPOINT_FILE).step == 250
    assert "Serve it with" in footfall("train", "grace", yard, "--out", out, *TRAINING).stdout
    return Package.load(out)


@pytest.fixture(scope="module")
def dataset(yard, site):
    return FloorDataset.read(yard, site, FrameRange())


def test_the_served_model_finds_people_in_later_frames_even_with_a_camera_lost(package, site):
    scene, sets, truth = Scene(site, 8, seed=0), [], []
    scene.advance(100)
    for _ in range(60):
        scene.advance(0.2)
        sets.append(scene.images())
        truth.append(scene.truth()[1])
    table = Table(np.repeat(range(60), list(map(len, truth))), positions_m=np.concatenate(truth))
    with local_server(package.folder) as server, Client(server.address) as client:
        for cameras, least_moda in ((site.camera_names, 70), (("south", "north"), 50)):
            with client.stream("yard", channels="rgb") as stream:
                tracks = [
                    stream.track({name: images[name] for name in cameras}, 0.2 * frame).tracks
                    for frame, images in enumerate(sets)
                ]
            assert score(table, Table.from_tracks(enumerate(tracks))).moda > least_moda


def test_fp16_keeps_geometry_exact_and_no_graph_names_a_path(package, dataset):
    feeds = feeds_of(dataset.frames[9], package.manifest.input.sizes[0])
    exact, half = (Graph(package.graph(precision)).run(feeds) for precision in ("fp32", "fp16"))
    assert half["scores"][:5] == pytest.approx(exact["scores"][:5], abs=0.01)
    assert not np.array_equal(half["positions_m"], half["positions_m"].astype(np.float16))

    graph = onnx.load(package.graph("fp16")).graph
    types = {constant.name: constant.data_type for constant in graph.initializer}
    assert {
        types[node.input[1].removesuffix("_cast_to_fp32")]
        for node in graph.node
        if node.op_type == "GridSample"
    } == {onnx.TensorProto.FLOAT}
    assert all(b"site-packages" not in path.read_bytes() for path in package.folder.iterdir())


def test_a_graph_that_differs_from_pytorch_is_refused(package, dataset, site):
    other = Detector(Grace(PRESETS["tiny"], 3, "full"), site, PRESETS["tiny"])
    feeds = feeds_of(dataset.frames[0], package.manifest.input.sizes[0])
    with pytest.raises(FootfallError, match="of PyTorch's"):
        check_against_pytorch(Graph(package.graph()), other, [feeds])


def test_export_leaves_out_a_precision_that_loses_accuracy(package, yard, tmp_path, monkeypatch):
    def with_blind_int8(detector, samples, folder):
        write_graphs(detector, [{name: 0 * feed for name, feed in samples[0].items()}], folder)

    monkeypatch.setattr(export, "write_graphs", with_blind_int8)
    footfall("model", "export", package.folder, yard, "--out", tmp_path)
    assert Package.load(tmp_path).manifest.precisions == ("fp32", "fp16")
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "manifest.json",
        "model.fp16.onnx",
        "model.onnx",
    ]


def test_neither_a_package_nor_another_training_is_overwritten(package, yard, tmp_path):
    with pytest.raises(InputError, match="already holds a model"):
        footfall("train", "grace", yard, "--out", package.folder, *TRAINING)
    with pytest.raises(InputError, match="already holds a model"):
        footfall("model", "export", package.folder, yard, "--out", package.folder)
    shutil.copy(package.folder / CHECKPOINT_FILE, tmp_path)
    with pytest.raises(InputError, match="differs in its seed, site"):
        footfall("train", "grace", yard, "--out", tmp_path, *TRAINING, "--seed=1", "--cameras=east,north")
    assert (tmp_path / CHECKPOINT_FILE).read_bytes() == (package.folder / CHECKPOINT_FILE).read_bytes()


def test_the_paper_network_learns_a_frame_and_exports(dataset, site, tmp_path):
    paper, site = replace(PRESETS["paper"], cell_m=0.3, input_pixels=64 * 48), site.select(["south", "east"])
    frames = tuple(replace(frame, paths=frame.paths[:2]) for frame in dataset.frames[:1])
    torch.manual_seed(0)
    network, sample = Grace(paper, 2, "full").train(), Samples(FloorDataset(site, frames), paper, 0)[0]
    optimiser, losses = torch.optim.Adam(network.parameters(), 3e-4, fused=True), []
    for _ in range(12):
        optimiser.zero_grad()
        losses.append(grace_loss(network, sample))
        losses[-1].backward()
        optimiser.step()
    assert losses[-1] < losses[0] / 2

    detector, feeds = (
        Detector(network, site, paper),
        {"images": sample.images.numpy(), "present": np.ones(2, "f")},
    )
    write_graphs(detector, [feeds], tmp_path)
    check_against_pytorch(Graph(tmp_path / "model.onnx"), detector, [feeds])
    best = [Graph(path).run(feeds)["scores"][0] for path in sorted(tmp_path.glob("*.onnx"))]
    assert best == pytest.approx([best[-1]] * 3, abs=0.05)
