import os
import signal

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn

from footfall.errors import FootfallError, InputError
from footfall_models.training.checkpoint import Checkpoint
from footfall_models.training.loop import Run, fit
from footfall_models.training.output import claimed
from footfall_models.training.score_mapping import fit_score_mapping

STEPS = 60


class Doubling(torch.utils.data.Dataset):
    def __init__(self, signal_at=None, signal_number=signal.SIGINT):
        self.signal_at, self.signal_number = signal_at, signal_number

    def __getitem__(self, step):
        if step == self.signal_at:
            os.kill(os.getpid(), self.signal_number)
        inputs = torch.randn(1, 1, 8, 8, generator=torch.Generator().manual_seed(step))
        return inputs, 2 * inputs


def squared_error(network, sample):
    return (network(sample[0]) - sample[1]).square().mean()


def fitted(path, samples, loss_of=squared_error):
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Conv2d(1, 16, 1), nn.BatchNorm2d(16), nn.Conv2d(16, 16, 1), nn.Conv2d(16, 1, 1)
    )
    fit(network, samples, loss_of, Run(path, "{}", STEPS, learning_rate=0.02, muon=True))
    return network.cpu().eval()


def test_the_network_learns_and_is_served_as_it_was_trained(tmp_path):
    network = fitted(tmp_path / "run", Doubling())
    assert squared_error(network, Doubling()[STEPS]) < 0.1  # From about 4.


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, signal_number):
    handler = signal.getsignal(signal_number)
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "stopped", Doubling(signal_at=20, signal_number=signal_number))
    assert Checkpoint.load(tmp_path / "stopped").step == 21
    assert signal.getsignal(signal_number) is handler

    resumed, straight = (fitted(tmp_path / name, Doubling()) for name in ("stopped", "straight"))
    torch.testing.assert_close(resumed.state_dict(), straight.state_dict(), rtol=0, atol=0)


def test_a_diverged_run_stops_and_is_not_saved(tmp_path):
    with pytest.raises(FootfallError, match="diverged"):
        fitted(tmp_path / "run", Doubling(), lambda network, sample: network(sample[0]).sum() * np.nan)
    assert not (tmp_path / "run").exists()


def test_a_checkpoint_that_is_cut_short_or_newer_is_refused(tmp_path):
    path = tmp_path / "run"
    fitted(path, Doubling())
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match="not a checkpoint"):
        Checkpoint.load(path)
    save_file({}, path, {"format_version": "2"})
    with pytest.raises(InputError, match="format version is 2"):
        Checkpoint.load(path)


def test_two_trainings_cannot_share_a_folder(tmp_path):
    with claimed(tmp_path), pytest.raises(InputError, match="another training"), claimed(tmp_path):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["manifest.json", "model.onnx"])
def test_a_folder_with_a_model_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="already holds a model"), claimed(tmp_path):
        pass


def test_the_score_mapping_puts_even_odds_at_one_half():
    rng = np.random.default_rng(0)
    raw = rng.uniform(0.05, 0.9, 4000)
    odds = (raw / (1 - raw) / 0.25) ** 2  # Even at a raw score of 0.2.
    mapping = fit_score_mapping(raw, rng.random(len(raw)) < odds / (1 + odds), "test")
    assert mapping(np.array([0.2, 1 / 3])) == pytest.approx([0.5, 0.8], abs=0.03)


@pytest.mark.parametrize("raw", [[], [0.6, 0.7, 0.8]])
def test_the_score_mapping_stays_sensible_with_nothing_wrong_to_learn_from(raw):
    mapping = fit_score_mapping(np.array(raw), np.ones(len(raw), bool), "test")
    assert mapping(np.array([0.1])) < 0.5 < mapping(np.array([0.6]))
