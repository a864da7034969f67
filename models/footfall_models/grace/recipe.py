"""What decides a training of GRACE."""

from typing import Literal

from footfall.site import Site
from footfall_models.grace.detector import Detector
from footfall_models.grace.network import Grace
from footfall_models.grace.presets import Preset, PresetName, Variant
from footfall_models.training.checkpoint import Checkpoint
from footfall_models.training.recipe import BaseRecipe


class Recipe(BaseRecipe):
    kind: Literal["grace"] = "grace"
    preset: PresetName
    network: Preset
    """What the preset stood for at the time."""
    variant: Variant
    site: Site

    def detector(self, checkpoint: Checkpoint) -> Detector:
        network = Grace(self.network, len(self.site.cameras), self.variant)
        network.load_state_dict(checkpoint.weights)
        return Detector(network, self.site, self.network)
