"""Small randomly initialised detectors, against post-processing that is not ours."""

import numpy as np
import pytest
import torch
import transformers
from torchvision.ops import box_convert, nms

from footfall.errors import InputError
from footfall_models.importing.hugging_face import import_detector
from footfall_models.importing.onnx_files import OnnxFile
from footfall_models.importing.yolo import import_yolo
from footfall_server.detection.models import load_model
from footfall_server.detection.package import Package
from footfall_server.diagnosis import sample_images

SIDE = 128


def by_score(boxes, scores):
    return np.asarray(boxes)[np.argsort(-np.asarray(scores))]


def small_transformer(family):
    shared = {
        "id2label": {0: "head", 1: "Walker"},
        "encoder_hidden_dim": 16,
        "d_model": 16,
        "encoder_ffn_dim": 16,
        "decoder_ffn_dim": 16,
        "decoder_layers": 2,
        "decoder_in_channels": [16] * 3,
        "encoder_in_channels": [16] * 3,
        "encoder_attention_heads": 2,
        "decoder_attention_heads": 2,
        "num_queries": 12,
    }
    stages = {"out_indices": [2, 3, 4], "hidden_sizes": [16] * 4, "depths": [1] * 4}
    if family == "rt_detr":
        backbone = transformers.RTDetrResNetConfig(embedding_size=16, layer_type="basic", **stages)
        return transformers.RTDetrForObjectDetection(
            transformers.RTDetrConfig(backbone_config=backbone, **shared)
        )
    widths = {f"stage_{part}_channels": [16] * 4 for part in ("in", "mid", "out")}
    backbone = transformers.HGNetV2Config(
        stem_channels=[3, 16, 16], stage_num_blocks=[1] * 4, stage_numb_of_layers=[1] * 4, **widths, **stages
    )
    return transformers.DFineForObjectDetection(transformers.DFineConfig(backbone_config=backbone, **shared))


@pytest.mark.parametrize("family", ["rt_detr", "d_fine"])
def test_a_transformer_detector_gives_what_its_own_library_does(tmp_path, family):
    torch.manual_seed(0)
    network = small_transformer(family).eval()
    for parameter in network.parameters():
        if parameter.ndim > 1:
            torch.nn.init.kaiming_normal_(parameter, a=1)
    processor = transformers.RTDetrImageProcessor(size={"height": SIDE, "width": SIDE})
    network.save_pretrained(tmp_path / "own")
    processor.save_pretrained(tmp_path / "own")
    with pytest.raises(InputError, match="--person-class among head, Walker"):
        import_detector(str(tmp_path / "own"), tmp_path)
    import_detector(str(tmp_path / "own"), tmp_path, operating_point=0.001, classes=("walker", "0"))

    image = sample_images((1, SIDE, SIDE, 3))[0]
    ours = load_model(Package.load(tmp_path), "cpu").detect(image, (640, 360))
    with torch.inference_mode():
        outputs = network(**processor(image, return_tensors="pt"))
    (theirs,) = processor.post_process_object_detection(outputs, threshold=0, target_sizes=[(360, 640)])
    compared = 0
    for label, boxes, scores in (1, ours.boxes, ours.scores), (0, ours.heads, ours.head_scores):
        best = theirs["boxes"][theirs["labels"] == label].numpy()
        assert by_score(boxes, scores)[: len(best)] == pytest.approx(best, abs=0.2)
        compared += len(best)
    assert compared == 12


class SmallYolo(torch.nn.Module):
    def __init__(self, layout):
        super().__init__()
        self.layout = layout
        self.levels = torch.nn.ModuleList(torch.nn.Conv2d(3, 8, stride, stride) for stride in (8, 16, 32))

    def forward(self, pixels, decoded=False):
        rows = []
        for level in self.levels:
            maps = 4 * level(
                pixels / 255 if self.layout.startswith("yolox") and "legacy" not in self.layout else pixels
            )
            places, sizes, scores = maps[:, :2].tanh(), maps[:, 2:4].tanh() + 1, maps[:, 4:].sigmoid()
            if decoded or self.layout in ("yolov8", "yolox-decoded"):
                cells = torch.stack(torch.meshgrid([torch.arange(maps.shape[2])] * 2, indexing="xy"))
                places, sizes = (places + cells) * level.stride[0], sizes.exp() * level.stride[0]
            rows.append(torch.cat([places, sizes, scores], 1).flatten(2))
        return torch.cat(rows, 2) if self.layout == "yolov8" else torch.cat(rows, 2).transpose(1, 2)


def exported(network, path):
    torch.onnx.export(network, (torch.zeros(1, 3, SIDE, SIDE),), path, opset_version=13, dynamo=False)
    return OnnxFile(path, None)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("layout", ["yolov8", "yolox", "yolox-decoded", "yolox-legacy"])
def test_a_yolo_file_gives_what_torchvision_makes_of_its_output(tmp_path, layout):
    torch.manual_seed(0)
    network = SmallYolo(layout).eval()
    import_yolo(exported(network, tmp_path / "own.onnx"), tmp_path, ("1", "2"), "legacy" in layout, 0.3)
    model = load_model(Package.load(tmp_path), "cpu")
    assert model.input_size((1920, 1080)) == (SIDE, 72)
    image = sample_images((1, 72, SIDE, 3))[0]
    ours = model.detect(image, (1920, 1080))

    padded = np.pad(image, [(0, SIDE - 72), (0, 0), (0, 0)], constant_values=114).astype(np.float32)
    legacy = (padded / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    pixels = {"yolov8": padded / 255, "yolox-legacy": legacy}.get(layout, padded[..., ::-1].copy())
    with torch.inference_mode():
        rows = network(torch.from_numpy(pixels).float().permute(2, 0, 1)[None], decoded=True)[0]
    rows = rows.T if layout == "yolov8" else rows
    boxes = box_convert(rows[:, :4], "cxcywh", "xyxy")
    scores = rows[:, 4:] if layout == "yolov8" else rows[:, 5:] * rows[:, 4:5]
    for label, found, found_scores in (1, ours.boxes, ours.scores), (2, ours.heads, ours.head_scores):
        kept = nms(boxes, scores[:, label], 0.65)
        expected = boxes[kept[scores[kept, label] > 0.3]].numpy() * 15
        assert len(expected) > 5
        assert sorted(found[found_scores > 0.5].tolist()) == pytest.approx(
            np.array(sorted(expected.tolist())), abs=0.1
        )


@pytest.mark.filterwarnings("ignore")
def test_an_unknown_layout_or_class_is_refused(tmp_path):
    with pytest.raises(InputError, match="numbers 0 to 3"):
        import_yolo(exported(SmallYolo("yolov8"), tmp_path / "a.onnx"), tmp_path, ("4", None), False, None)
    other = torch.nn.Sequential(torch.nn.Conv2d(3, 6, 8, 8), torch.nn.Flatten(2))
    with pytest.raises(InputError, match="neither YOLOv8's"):
        import_yolo(exported(other, tmp_path / "b.onnx"), tmp_path, (None, None), False, None)
