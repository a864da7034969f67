"""The paper's network, narrowed so that it learns one small scene in seconds."""

from dataclasses import replace

import numpy as np
import torch

from footfall import Client, local_server
from footfall_models.dynamictrack.data.labels import Labels
from footfall_models.dynamictrack.graphs import check_against_pytorch
from footfall_models.dynamictrack.metrics import ious
from footfall_models.dynamictrack.presets import PRESETS
from footfall_models.dynamictrack.selection import OUTPUTS
from footfall_models.dynamictrack.two_stage import TwoStage
from footfall_models.onnx_export import export_module
from footfall_models.training.loop import Run, fit
from footfall_server.detection.models import load_model
from footfall_server.detection.package import InputConvention, Manifest, Package, ScoreMapping

SIDE, STEPS = 96, 200
PEOPLE = np.array([[(8, 10, 36, 80), (14, 10, 30, 26)], [(52, 20, 80, 90), (58, 20, 74, 36)]])


def test_it_learns_a_scene_exports_the_default_networks_outputs_and_serves(tmp_path):
    image = np.full((SIDE, SIDE, 3), 90, np.uint8)
    for (left, top, right, bottom), colour in zip(
        PEOPLE.reshape(-1, 4), [(200, 0, 0), (250, 220, 180), (0, 0, 200), (60, 30, 0)], strict=True
    ):
        image[top:bottom, left:right] = colour
    torch.manual_seed(0)
    narrow = {
        "backbone": "resnet18",
        "pyramid_channels": 32,
        "region_channels": 64,
        "regions_taught": 48,
        "proposals": 400,
    }
    network = TwoStage(replace(PRESETS["paper"].shape, **narrow), parts=2, pretrained=True)
    targets = network.targets([Labels.of(PEOPLE, np.ones((2, 2)))], (SIDE, SIDE), np.random.default_rng(0))
    fit(
        network,
        [(image[None], targets)] * STEPS,
        lambda one, sample: one.loss(*sample),
        Run(tmp_path / "state", "", STEPS, 1e-3, False),
    )

    export_module(
        network.eval(),
        {"images": torch.from_numpy(image[None])},
        [*OUTPUTS[0], *OUTPUTS[1]],
        tmp_path / "model.onnx",
    )
    about = {"architecture": "paper", "licence": "none", "training_data": "one drawing"}
    package = Package(
        tmp_path,
        Manifest(
            kind="boxes",
            input=InputConvention(sizes=((SIDE, SIDE),)),
            score_mapping=ScoreMapping(origin="raw"),
            **about,
        ),
    )
    package.save()
    detector = load_model(package, "cpu")
    check_against_pytorch(detector.graph, network, [image])
    found = detector.detect(image, (SIDE, SIDE))
    heads = found.head_scores > 0.5
    pairs = np.stack([found.boxes[found.head_owners[heads]], found.heads[heads]], axis=1)
    pairs = pairs[pairs[:, 1, 0].argsort()]
    assert (ious(pairs.reshape(-1, 4), PEOPLE.reshape(-1, 4)).diagonal() > 0.6).tolist() == [True] * 4
    with (
        local_server(tmp_path) as server,
        Client(server.address) as client,
        client.stream("a", channels="rgb") as stream,
    ):
        assert len(stream.track(image, 0).tracks) == 2
