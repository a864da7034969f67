"""What decides a training of DynamicTrack."""

from typing import Literal

from footfall_models.dynamictrack.one_stage import OneStage
from footfall_models.dynamictrack.presets import OneStageShape, Preset, PresetName
from footfall_models.dynamictrack.two_stage import TwoStage
from footfall_models.training.checkpoint import Checkpoint
from footfall_models.training.recipe import BaseRecipe

Network = OneStage | TwoStage


def new_network(preset: Preset, heads: bool, pretrained: bool) -> Network:
    if isinstance(preset.shape, OneStageShape):
        return OneStage(preset.shape, 1 + heads, pretrained)
    return TwoStage(preset.shape, 1 + heads, pretrained)


class Recipe(BaseRecipe):
    kind: Literal["dynamictrack"] = "dynamictrack"
    preset: PresetName
    network: Preset
    """What the preset stood for at the time."""
    heads: bool

    def trained_network(self, checkpoint: Checkpoint) -> Network:
        network = new_network(self.network, self.heads, pretrained=False)
        network.load_state_dict(checkpoint.weights)
        return network.eval()
