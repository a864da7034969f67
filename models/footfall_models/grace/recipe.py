"""Everything that decides a training. The checkpoint keeps it, to resume and to export."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from footfall.commands.options import FrameRange
from footfall.errors import invalid_fields
from footfall.site import Site
from footfall_models.grace.detector import Detector
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import Preset, PresetName, Variant
from footfall_models.training.checkpoint import Checkpoint


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Literal["grace"] = "grace"
    preset: PresetName
    network: Preset
    """What the preset stood for at the time."""
    variant: Variant
    steps: int
    seed: int
    site: Site
    frames: FrameRange
    labels: str
    """The data set's digest."""

    @classmethod
    def of(cls, checkpoint: Checkpoint, folder: Path) -> Self:
        try:
            return cls.model_validate_json(checkpoint.recipe)
        except ValidationError as error:
            raise invalid_fields(f"the checkpoint in {folder}", error) from None

    def differences(self, other: Self) -> list[str]:
        return [name for name, value in self if value != getattr(other, name)]

    def detector(self, checkpoint: Checkpoint) -> Detector:
        network = Grace(self.network, len(self.site.cameras), self.variant)
        network.load_state_dict(checkpoint.weights)
        return Detector(network, self.site, self.network)
