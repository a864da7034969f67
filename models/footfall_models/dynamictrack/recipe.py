"""What decides a training of DynamicTrack."""

from typing import Literal

from footfall_models.dynamictrack.one_stage import OneStage
from footfall_models.dynamictrack.presets import OneStageShape, Preset, PresetName
from footfall_models.dynamictrack.two_stage import TwoStage
from footfall_models.training.checkpoint import Checkpoint
from footfall_models.training.recipe import BaseRecipe

Network = OneStage | TwoStage


class Recipe(BaseRecipe):
    kind: Literal["dynamictrack"] = "dynamictrack"
    preset: PresetName
    network: Preset
    """What the preset stood for at the time."""
    heads: bool

    def new_network(self, pretrained: bool) -> Network:
        shape, parts = self.network.shape, 2 if self.heads else 1
        if isinstance(shape, OneStageShape):
            return OneStage(shape, parts, pretrained)
        return TwoStage(shape, parts, pretrained)

    def trained_network(self, checkpoint: Checkpoint) -> Network:
        network = self.new_network(pretrained=False)
        network.load_state_dict(checkpoint.weights)
        return network.eval()
