"""Muon: momentum whose update to each weight matrix is made orthogonal.

PyTorch's own takes no convolution kernels, and always works in bfloat16, which many processors lack.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

from footfall_models.training.device import fast_dtype

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
ADAM_UPDATE_RMS = 0.2  # Updates are scaled to this, so that AdamW's learning rate suits both.
MIN_CHANNELS = 16


def suits_muon(parameter: Tensor) -> bool:
    """Hidden layers do; inputs, heads, norms and biases are left to AdamW."""
    return parameter.ndim >= 2 and min(parameter.shape[:2]) >= MIN_CHANNELS


def orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = (matrix / (matrix.norm() + 1e-7)).to(fast_dtype(matrix.device.type))
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear
        )
    return matrix.float()


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__([{"params": list(parameters)}], {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = orthogonalised(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(
                update.reshape(weight.shape), alpha=group["lr"] * ADAM_UPDATE_RMS * max(update.shape) ** 0.5
            )
