"""The training loop: one cycle of the learning rate, with a checkpoint every minute and on Ctrl-C."""

import signal
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer
from torch.utils._pytree import tree_map_only
from torch.utils.data import DataLoader, Dataset

from footfall.errors import FootfallError
from footfall.progress import console, progress_bar
from footfall_models.training.checkpoint import Checkpoint
from footfall_models.training.device import fast_dtype, training_device
from footfall_models.training.muon import Muon, suits_muon
from footfall_server.detection.runtime import usable_cores

CHECKPOINT_EVERY_S = 60
WARM_UP = 0.05
NORMS_SETTLE_AT = 0.7
"""From this share of the run on, batch norms use their running statistics, as they will when served."""
WEIGHT_DECAY = 0.01
MAX_GRADIENT_NORM = 5.0
MAX_LOADERS = 8
TIMED_STEPS = 13

Network = TypeVar("Network", bound=nn.Module)
Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Run:
    checkpoint: Path
    recipe: str
    steps: int
    learning_rate: float
    muon: bool
    """Train hidden layers with Muon, which learns more from few steps. Otherwise all is AdamW."""

    def learning_rate_at(self, step: int) -> float:
        return self.learning_rate * float(np.interp((step + 0.5) / self.steps, (0, WARM_UP, 1), (0, 1, 0)))


@contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """Collects SIGINT and SIGTERM, so that they cannot strike in the middle of a step or a save."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _set_mode(network: nn.Module, share_done: float) -> None:
    network.train()
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.momentum = 0.02  # A batch is one frame set, so average over many.
            module.training &= share_done < NORMS_SETTLE_AT


def _optimisers(network: nn.Module, muon: bool) -> dict[str, Optimizer]:
    trainable = [parameter for parameter in network.parameters() if parameter.requires_grad]
    hidden = [parameter for parameter in trainable if muon and suits_muon(parameter)]
    others = [parameter for parameter in trainable if not (muon and suits_muon(parameter))]
    adam = AdamW(others, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    return {"adam": adam, "muon": Muon(hidden, WEIGHT_DECAY)} if hidden else {"adam": adam}


def _descend(
    network: nn.Module,
    loss: Tensor,
    optimisers: Collection[Optimizer],
    scaler: torch.amp.GradScaler,
    rate: float,
) -> None:
    network.zero_grad()
    scaler.scale(loss).backward()
    for optimiser in optimisers:
        scaler.unscale_(optimiser)
    norm = nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
    # Clipping spreads an fp16 overflow to every gradient, also those in which the scaler found none.
    if norm.isfinite():
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            scaler.step(optimiser)
    scaler.update()


def _loss(network: Network, sample: Sample, loss_of: Callable[[Network, Sample], Tensor]) -> Tensor:
    device = next(network.parameters()).device
    dtype = fast_dtype(device.type)
    with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
        return loss_of(network, tree_map_only(Tensor, lambda tensor: tensor.to(device), sample))


def time_step(
    network: Network, samples: Dataset[Sample], loss_of: Callable[[Network, Sample], Tensor]
) -> float:
    """The seconds that a step of `fit` takes. It changes `network`."""
    network.to(training_device()).train()
    optimisers, scaler = _optimisers(network, muon=True).values(), torch.amp.GradScaler(enabled=False)
    ends = []
    for sample in DataLoader(samples, None, sampler=range(TIMED_STEPS)):
        _descend(network, _loss(network, sample, loss_of), optimisers, scaler, 0.0)
        ends.append(time.perf_counter())
    return float(np.diff(ends)[2:].mean())


def fit(
    network: Network, samples: Dataset[Sample], loss_of: Callable[[Network, Sample], Tensor], run: Run
) -> None:
    """Train on `samples[step]` for each step that the run's checkpoint, if any, has not yet taken."""
    device = training_device()
    on_gpu = device.type == "cuda"
    network.to(device)
    optimisers = _optimisers(network, run.muon)
    scaler = torch.amp.GradScaler(device.type, enabled=on_gpu)
    step = 0
    if run.checkpoint.exists():
        saved = Checkpoint.load(run.checkpoint)
        network.load_state_dict(saved.weights)
        for name, states in saved.optimisers.items():
            optimisers[name].load_state_dict({**optimisers[name].state_dict(), "state": states})
        step = saved.step
        console.print(f"Resuming at step {step} of {run.steps}.")

    def save() -> None:
        states = {name: one.state_dict()["state"] for name, one in optimisers.items() if step < run.steps}
        Checkpoint(run.recipe, step, network.state_dict(), states).save(run.checkpoint)

    loaders = min(usable_cores() - 1, MAX_LOADERS) if on_gpu else 0
    upcoming = DataLoader(
        samples, None, sampler=range(step, run.steps), num_workers=loaders, pin_memory=on_gpu
    )
    saved_at, mean_loss = time.monotonic(), None
    with _stop_requests() as stop, progress_bar() as bar:
        task = bar.add_task(f"Training on {device}", total=run.steps, completed=step, note="")
        for sample in upcoming:
            _set_mode(network, step / run.steps)
            loss = _loss(network, sample, loss_of)
            if not loss.isfinite():
                raise FootfallError(f"training diverged at step {step}: try another --seed and --out")
            _descend(network, loss, optimisers.values(), scaler, run.learning_rate_at(step))
            step += 1

            mean_loss = loss.item() if mean_loss is None else 0.98 * mean_loss + 0.02 * loss.item()
            bar.update(task, completed=step, note=f"loss {mean_loss:.2f}")
            if stop:
                break
            if time.monotonic() - saved_at > CHECKPOINT_EVERY_S:
                save()
                saved_at = time.monotonic()
        save()
    if stop:
        console.print(f"Stopped at step {step} of {run.steps}. The same command carries on from here.")
        raise KeyboardInterrupt
