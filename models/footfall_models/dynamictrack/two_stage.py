"""The paper's detector: torchvision's Faster R-CNN with a class for heads and a branch for tags.

It trains by torchvision's own matching, sampling and losses. Its inference picks fixed numbers of boxes, so
the graph has no control flow.
"""

from typing import Any, NamedTuple

import numpy as np
import timm
from torch import Tensor, nn
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.roi_heads import fastrcnn_loss
from torchvision.models.detection.rpn import concat_box_prediction_layers
from torchvision.ops import FeaturePyramidNetwork
from torchvision.ops.feature_pyramid_network import LastLevelMaxPool

from footfall.images import Size
from footfall_models.dynamictrack.data.labels import Labels
from footfall_models.dynamictrack.embedding_loss import TAG_SIZE, Tagged, embedding_loss
from footfall_models.dynamictrack.presets import TwoStageShape
from footfall_models.dynamictrack.regions import POOLED_SIDE, Pooler, Proposer, RegionDecoder
from footfall_models.layers import normalised

ANCHOR_SIDES_PX = (12, 24, 48, 96, 192)
ANCHOR_ASPECTS = (1.0, 2.0, 3.0)
LEFT_OUT = -1


class Crop(NamedTuple):
    """One row for each body and each head, and the regions in which nothing is taught."""

    boxes: Any
    classes: Any
    people: Any
    ignored: Any


class Pyramid(nn.Module):
    """An ImageNet ResNet, whose norms keep their statistics, under a feature pyramid."""

    def __init__(self, name: str, channels: int, pretrained: bool) -> None:
        super().__init__()
        resnet: Any = timm.create_model(name, pretrained, features_only=True, out_indices=(1, 2, 3, 4))
        for frozen in (resnet.conv1, resnet.bn1, resnet.layer1):
            frozen.requires_grad_(False)
        self.resnet, self.out_channels = resnet, channels
        self.pyramid = FeaturePyramidNetwork(resnet.feature_info.channels(), channels, LastLevelMaxPool())

    def train(self, mode: bool = True) -> "Pyramid":
        super().train(mode)
        self.resnet.eval()
        return self

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        maps = self.resnet(normalised(images))
        return self.pyramid({str(level): one for level, one in enumerate(maps)})


class TwoStage(nn.Module):
    tile_batch = 1
    exact = ("proposer", "pooler", "decoder")

    def __init__(self, shape: TwoStageShape, parts: int, pretrained: bool) -> None:
        super().__init__()
        self.parts, self.imagenet_name = parts, f"{shape.backbone}.a1_in1k"
        self.rcnn = FasterRCNN(
            Pyramid(self.imagenet_name, shape.pyramid_channels, pretrained),
            rpn_anchor_generator=AnchorGenerator([(side,) for side in ANCHOR_SIDES_PX], [ANCHOR_ASPECTS] * 5),
            rpn_post_nms_top_n_train=shape.proposals,
            box_head=TwoMLPHead(shape.pyramid_channels * POOLED_SIDE**2, shape.region_channels),
            box_predictor=FastRCNNPredictor(shape.region_channels, 1 + parts),
            box_batch_size_per_image=shape.regions_taught,
        )
        self.tag = nn.Linear(shape.region_channels, TAG_SIZE)
        self.proposer = Proposer(self.rcnn.rpn.anchor_generator.cell_anchors, shape.proposals)
        self.pooler = Pooler()
        self.decoder = RegionDecoder(self.rcnn.roi_heads.box_coder.weights)

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        """One image at a time."""
        maps, heads = list(self.rcnn.backbone(images).values()), self.rcnn.roi_heads
        proposals = self.proposer(*self.rcnn.rpn.head(maps), images)
        regions = heads.box_head(self.pooler(maps, proposals))
        return self.decoder(*heads.box_predictor(regions), self.tag(regions), proposals, images)

    def targets(self, crops: list[Labels], size: Size, rng: np.random.Generator) -> list[Crop]:
        targets = []
        for labels in crops:
            people, parts = np.nonzero(labels.counted[:, : self.parts])
            ignored = np.concatenate([labels.ignored(part) for part in range(self.parts)])
            targets.append(Crop(labels.boxes[people, parts], 1 + parts, people, ignored))
        return targets

    def loss(self, images: Tensor, crops: list[Crop]) -> Tensor:
        maps, heads = self.rcnn.backbone(images), self.rcnn.roi_heads
        sizes = [(images.shape[1], images.shape[2])] * len(images)
        truth = [{"boxes": crop.boxes, "labels": crop.classes} for crop in crops]
        loss, proposals = self._propose(ImageList(images.permute(0, 3, 1, 2), sizes), maps, truth, crops)

        proposals, rows, classes, shifts = heads.select_training_samples(proposals, truth)
        regions = heads.box_head(heads.box_roi_pool(maps, proposals, sizes))
        loss += sum(
            fastrcnn_loss(*(output.float() for output in heads.box_predictor(regions)), classes, shifts)
        )
        if self.parts == 1:
            return loss
        tags = self.tag(regions).split(list(map(len, proposals)))
        for each in zip(crops, proposals, rows, classes, tags, strict=True):
            loss += embedding_loss(*(_tagged(*each, part) for part in range(self.parts))) / len(crops)
        return loss

    def _propose(
        self, images: ImageList, maps: dict[str, Tensor], truth: list[dict], crops: list[Crop]
    ) -> tuple[Tensor, list[Tensor]]:
        """The proposal network's own forward pass, but for what is ignored, which it knows nothing of."""
        rpn, levels = self.rcnn.rpn, [level.float() for level in maps.values()]
        by_level = rpn.head(levels)
        logits, shifts = (output.float() for output in concat_box_prediction_layers(*by_level))
        anchors = rpn.anchor_generator(images, levels)
        boxes = rpn.box_coder.decode(shifts.detach(), anchors).view(len(anchors), -1, 4)
        counts = [level[0].numel() for level in by_level[0]]
        proposals, _ = rpn.filter_proposals(boxes, logits, images.image_sizes, counts)
        labels, matched = rpn.assign_targets_to_anchors(anchors, truth)
        for index, crop in enumerate(crops):
            labels[index][(labels[index] == 0) & _inside(anchors[index], crop.ignored)] = LEFT_OUT
            proposals[index] = proposals[index][~_inside(proposals[index], crop.ignored)]
        objectness, placement = rpn.compute_loss(
            logits, shifts, labels, rpn.box_coder.encode(matched, anchors)
        )
        return objectness + placement, proposals


def _inside(boxes: Tensor, regions: Tensor) -> Tensor:
    middles = (boxes[:, None, :2] + boxes[:, None, 2:]) / 2
    return ((middles > regions[:, :2]) & (middles < regions[:, 2:])).all(dim=-1).any(dim=-1)


def _tagged(crop: Crop, proposals: Tensor, rows: Tensor, classes: Tensor, tags: Tensor, part: int) -> Tagged:
    """The crop's proposals of one part, as one group."""
    own = classes == 1 + part
    boxes, wanted = proposals[own], crop.boxes[rows[own]]
    places = (boxes[:, :2] + boxes[:, 2:]) / 2 / (wanted[:, 3:] - wanted[:, 1:2])
    return Tagged(tags[None, own], crop.people[None, rows[own]], places[None])
