"""The fast detector: a heatmap of bodies and one of heads, with boxes and tags read only at their peaks."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import generalized_box_iou_loss

from footfall.images import Size
from footfall_models.dynamictrack.backbone import NarrowResNet
from footfall_models.dynamictrack.data.labels import Labels
from footfall_models.dynamictrack.embedding_loss import NOBODY, TAG_SIZE, Tagged, embedding_loss
from footfall_models.dynamictrack.presets import OneStageShape
from footfall_models.dynamictrack.selection import DETECTIONS, SAME_IOU, Found, as_outputs, without_duplicates
from footfall_models.dynamictrack.targets import STRIDE, TAGS_A_BOX, Targets, targets_of
from footfall_models.layers import BACKBONE, conv_norm, conv_norm_relu

USUAL_SIZES_PX = ((22.0, 60.0), (8.0, 9.0))
READER_CHANNELS = 96
PRIOR_LOGIT = -4.0
HEAT_WEIGHT, BOX_WEIGHT, EMBEDDING_WEIGHT = 4.0, 2.0, 0.25


class Neck(nn.Module):
    """Merges the maps into one at stride 4, with fewer channels as they grow."""

    def __init__(self, inputs: Sequence[int], channels: Sequence[int]) -> None:
        super().__init__()
        norm, above = nn.BatchNorm2d, [*channels[1:], inputs[-1]]
        self.skips = nn.ModuleList(conv_norm(*pair, 1, norm) for pair in zip(inputs, channels, strict=False))
        self.tapers = nn.ModuleList(conv_norm(*pair, 1, norm) for pair in zip(above, channels, strict=True))
        self.merges = nn.ModuleList(conv_norm_relu(count, count, 3, norm) for count in channels)

    def forward(self, maps: Sequence[Tensor]) -> Tensor:
        merged = maps[-1]
        for level in reversed(range(len(self.merges))):
            doubled = functional.interpolate(self.tapers[level](merged), maps[level].shape[2:])
            merged = self.merges[level](doubled + self.skips[level](maps[level]))
        return merged


class Reader(nn.Module):
    """One part's box and tag, from the features of single cells."""

    usual_size_px: Tensor

    def __init__(self, channels: int, part: int) -> None:
        super().__init__()
        self.same_iou = SAME_IOU[part]
        self.register_buffer("usual_size_px", torch.tensor(USUAL_SIZES_PX[part]))
        self.hidden = nn.Linear(channels, READER_CHANNELS)
        self.box = nn.Linear(READER_CHANNELS, 4)
        self.tag = nn.Linear(READER_CHANNELS, TAG_SIZE)
        nn.init.zeros_(self.box.weight)

    def read(self, features: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        """`cells` are counted through the whole batch."""
        _, channels, rows, columns = features.shape
        table = features.permute(0, 2, 3, 1).reshape(-1, channels)
        hidden = self.hidden(table.index_select(0, cells.flatten())).relu().unflatten(0, cells.shape)
        offsets, growth = self.box(hidden).float().split(2, dim=-1)
        sizes = self.usual_size_px * growth.clamp(-4, 4).exp()
        lines = cells // columns  # The exporter has no remainder by a free size.
        middles = (
            torch.stack([cells - lines * columns, lines - lines // rows * rows], dim=-1) + 0.5
        ) * STRIDE
        middles = middles + 0.25 * offsets * sizes
        return torch.cat([middles - sizes / 2, middles + sizes / 2], dim=-1), self.tag(hidden)

    def forward(self, features: Tensor, logits: Tensor) -> Found:
        heat = logits.sigmoid()
        peaks = heat * (heat >= functional.max_pool2d(heat, 3, stride=1, padding=1))
        scores, cells = peaks.flatten(1).topk(DETECTIONS)
        count, _, rows, columns = features.shape
        starts = torch.arange(count, device=cells.device)[:, None] * (rows * columns)
        boxes, tags = self.read(features, starts + cells)
        return Found(boxes, without_duplicates(boxes, scores, self.same_iou), tags)


class Decoder(nn.Module):
    def __init__(self, channels: int, parts: int) -> None:
        super().__init__()
        self.heat = nn.Conv2d(channels, parts, 1)
        nn.init.constant_(self.heat.get_parameter("bias"), PRIOR_LOGIT)
        self.readers = nn.ModuleList(Reader(channels, part) for part in range(parts))

    def forward(self, features: Tensor, images: Tensor) -> dict[str, Tensor]:
        logits = self.heat(features).split(1, dim=1)
        found = [read(features, heat) for read, heat in zip(self.readers, logits, strict=True)]
        return as_outputs(found, images)


class OneStage(nn.Module):
    imagenet_name = BACKBONE
    tile_batch = 16
    exact = ("decoder",)
    """The submodules that stay in fp32."""

    def __init__(self, shape: OneStageShape, parts: int, pretrained: bool) -> None:
        super().__init__()
        self.parts = parts
        self.backbone = NarrowResNet(shape.stage_channels)
        self.neck = Neck(shape.stage_channels, shape.neck_channels)
        self.decoder = Decoder(shape.neck_channels[0], parts)
        if pretrained:
            self.backbone.start_from_imagenet()

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return self.decoder(self.neck(self.backbone(images)), images)

    def targets(self, crops: list[Labels], size: Size, rng: np.random.Generator) -> Targets:
        return targets_of(crops, size, self.parts, rng)

    def loss(self, images: Tensor, targets: Targets) -> Tensor:
        features = self.neck(self.backbone(images))
        loss = HEAT_WEIGHT * _heat_loss(self.decoder.heat(features).float(), targets)
        tagged = []
        for part, reader in enumerate(self.decoder.readers):
            assert isinstance(reader, Reader)
            cells, wanted = targets.cells[:, part], targets.boxes[:, part]
            taught = cells[:, 0] != NOBODY
            boxes, tags = reader.read(features, cells.clamp(min=0))
            misfits = generalized_box_iou_loss(boxes[taught], wanted[taught, None].expand_as(boxes[taught]))
            loss = loss + BOX_WEIGHT * misfits.sum() / max(1, misfits.numel())
            middles = (boxes[..., :2] + boxes[..., 2:]).detach() / 2
            places = (middles / (wanted[:, 3] - wanted[:, 1])[:, None, None]).nan_to_num()
            tagged.append(_grouped(tags, places, taught, targets.groups))
        return loss + EMBEDDING_WEIGHT * embedding_loss(*tagged) if self.parts > 1 else loss


def _heat_loss(logits: Tensor, targets: Targets) -> Tensor:
    """The quality focal loss. Soft targets score a large person, whose middle is vague, like a small one."""
    surprise = functional.binary_cross_entropy_with_logits(
        logits, targets.heat, targets.weights, reduction="none"
    )
    errors = (surprise * (logits.sigmoid() - targets.heat).square()).sum(dim=(0, 2, 3))
    return (errors / targets.heat.sum(dim=(0, 2, 3)).clamp(min=20)).sum()


def _grouped(tags: Tensor, places: Tensor, taught: Tensor, groups: Tensor) -> Tagged:
    people = torch.where(taught[groups], groups, NOBODY).repeat_interleave(TAGS_A_BOX, dim=1)
    return Tagged(tags[groups, :TAGS_A_BOX].flatten(1, 2), people, places[groups, :TAGS_A_BOX].flatten(1, 2))
