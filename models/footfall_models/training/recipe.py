"""Everything that decides a training. The checkpoint keeps it, to resume and to export."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from footfall.commands.options import FrameRange
from footfall.errors import InputError, invalid_fields
from footfall.progress import console
from footfall_models.training.checkpoint import CHECKPOINT_FILE, Checkpoint


class BaseRecipe(BaseModel):
    """Each detector's recipe adds its own fields."""

    model_config = ConfigDict(frozen=True)

    kind: str
    steps: int
    seed: int
    frames: FrameRange
    labels: str
    """The data set's digest."""
    teacher: str | None = None
    """The model that made the labels, if one did."""

    @property
    def labelled(self) -> str:
        """For the manifest."""
        return "model-labelled" if self.teacher else "labelled"

    @property
    def credit(self) -> str:
        return f", model-labelled by {Path(self.teacher).name}" if self.teacher else ""

    @classmethod
    def of(cls, checkpoint: Checkpoint, folder: Path) -> Self:
        try:
            return cls.model_validate_json(checkpoint.recipe)
        except ValidationError as error:
            raise invalid_fields(f"the checkpoint in {folder}", error) from None

    def resumes(self, folder: Path) -> bool:
        """Whether `folder` holds this training already. Another one there is refused."""
        if not (folder / CHECKPOINT_FILE).exists():
            return False
        checkpoint = Checkpoint.load(folder / CHECKPOINT_FILE)
        changed = ["kind"]
        if BaseRecipe.of(checkpoint, folder).kind == self.kind:
            saved = self.of(checkpoint, folder)
            changed = [name for name, value in self if value != getattr(saved, name)]
        if changed:
            raise InputError(
                f"{folder} holds a training that differs in its {', '.join(changed)}: "
                "repeat its command to carry on, or choose another --out"
            )
        return True

    def check_export(self, checkpoint: Checkpoint, run: Path, dataset: Path, digest: str) -> None:
        if digest != self.labels:
            raise InputError(f"{dataset} does not hold the labelled frames that {run} was trained on")
        if checkpoint.step < self.steps:
            console.print(f"This training has taken only {checkpoint.step} of its {self.steps} steps.")
