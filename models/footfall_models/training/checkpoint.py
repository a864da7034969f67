"""A training run on disk: one safetensors file with its recipe, its step and all its tensors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from footfall.errors import InputError
from footfall.files.whole import write_whole

CHECKPOINT_FILE = "checkpoint.safetensors"
FORMAT_VERSION = "1"


@dataclass(frozen=True)
class Checkpoint:
    recipe: str
    """JSON that says what is being trained, and on what. Only its detector's code reads it."""
    step: int
    weights: dict[str, Tensor]
    optimisers: dict[str, dict[int, dict[str, Tensor]]]
    """For each optimiser, the state of each of its parameters. Empty once the run has finished."""

    def save(self, path: Path) -> None:
        """Replace `path` whole or not at all."""
        tensors = {f"weights/{name}": value for name, value in self.weights.items()}
        for optimiser, states in self.optimisers.items():
            for index, state in states.items():
                tensors |= {f"{optimiser}/{index}/{name}": value for name, value in state.items()}
        notes = {"format_version": FORMAT_VERSION, "recipe": self.recipe, "step": str(self.step)}
        write_whole(path, save({name: value.cpu().contiguous() for name, value in tensors.items()}, notes))

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.is_file():
            raise InputError(f"{path.parent} is not a training run: it has no {path.name}")
        try:
            with safe_open(path, "pt") as file:
                notes = file.metadata() or {}
                if notes["format_version"] != FORMAT_VERSION:
                    raise ValueError(f"its format version is {notes['format_version']}, not {FORMAT_VERSION}")
                checkpoint = cls(notes["recipe"], int(notes["step"]), {}, {})
                for key in file.offset_keys():
                    match key.split("/"):
                        case ["weights", name]:
                            checkpoint.weights[name] = file.get_tensor(key)
                        case [optimiser, index, name]:
                            states = checkpoint.optimisers.setdefault(optimiser, {})
                            states.setdefault(int(index), {})[name] = file.get_tensor(key)
        except (SafetensorError, KeyError, ValueError) as error:
            raise InputError(f"{path} is not a checkpoint that this Footfall can read: {error}") from None
        return checkpoint
