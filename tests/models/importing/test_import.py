import cv2
import numpy as np
import pytest
import timm
import torch
import transformers

from footfall.errors import InputError
from footfall.files import read_table
from footfall.images import read_image, resize
from footfall.local import GENERAL_DETECTOR
from footfall_models.importing.embedding import import_onnx, import_timm
from footfall_models.importing.hugging_face import import_detector
from footfall_models.importing.onnx_files import OnnxFile
from footfall_models.onnx_export import export_module
from footfall_server.detection.models import load_model
from footfall_server.detection.package import Package
from footfall_server.diagnosis import sample_images
from footfall_server.scoring import score


@pytest.mark.timeout(900)
def test_the_general_detector_is_fetched_on_first_use_and_tracks_real_people(footfall, data, tmp_path):
    sequence = data / "MOT15" / "TUD-Campus"
    environment = {"FOOTFALL_MODELS": str(tmp_path / "models")}
    assert "Fetching" in footfall("track", sequence / "img1", "--frames=1:10", "--out=t.txt", env=environment)
    truth = read_table(sequence / "gt" / "gt.txt").only(range(1, 11))
    assert score(truth, read_table(tmp_path / "t.txt")).idf1 > 60
    assert "Fetching" not in footfall("track", sequence / "img1", "--frames=1:1", env=environment)

    package = Package.load(tmp_path / "models" / "detr-resnet-50")
    assert (package.manifest.licence, package.manifest.precisions) == ("apache-2.0", ("fp32", "fp16"))
    image = resize(read_image(sequence / "img1" / "000001.jpg"), package.manifest.input.sizes[0])
    ours = load_model(package, "cpu").detect(image, (640, 480))
    processor = transformers.AutoImageProcessor.from_pretrained(GENERAL_DETECTOR)
    with torch.inference_mode():
        network = transformers.AutoModelForObjectDetection.from_pretrained(GENERAL_DETECTOR)
        outputs = network(**processor(image, do_resize=False, return_tensors="pt"))
    (theirs,) = processor.post_process_object_detection(outputs, threshold=0.97, target_sizes=[(480, 640)])
    people = theirs["boxes"][theirs["labels"] == network.config.label2id["person"]].numpy()
    assert len(people) >= 4
    assert ours.boxes[ours.scores >= 0.5] == pytest.approx(people, abs=0.1)


def test_what_is_no_detector_is_refused(tmp_path):
    transformers.BertConfig().save_pretrained(tmp_path / "text")
    with pytest.raises(InputError, match="cannot be loaded as an object detector"):
        import_detector(str(tmp_path / "text"), tmp_path)


def normalised(crops):
    pixels = (np.stack(crops) / 255 - timm.data.IMAGENET_DEFAULT_MEAN) / timm.data.IMAGENET_DEFAULT_STD
    return torch.from_numpy(pixels).float().permute(0, 3, 1, 2)


def assert_embeds_like(folder, network, size):
    image, boxes = sample_images((1, 200, 300, 3))[0], np.array([[10, 20, 60, 140], [100, 50, 150, 170]] * 5)
    crops = [cv2.resize(image[top:bottom, left:right], size) for left, top, right, bottom in boxes]
    with torch.inference_mode():
        expected = network.eval()(normalised(crops)).flatten(1).numpy()
    assert load_model(Package.load(folder), "cpu").embed(image, boxes) == pytest.approx(expected, abs=1e-3)


def test_a_timm_network_becomes_an_embedding_model(tmp_path):
    import_timm("timm/resnet18.a1_in1k", tmp_path)
    assert_embeds_like(
        tmp_path, timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=0), (64, 128)
    )


@pytest.mark.parametrize("free_axes", [(), (0,)])
def test_an_onnx_file_becomes_an_embedding_model(tmp_path, free_axes):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Conv2d(3, 5, 3), torch.nn.AdaptiveAvgPool2d(1))
    export_module(
        network, {"images": torch.zeros(3, 3, 96, 48)}, ["embeddings"], tmp_path / "reid.onnx", free_axes
    )
    import_onnx(OnnxFile(tmp_path / "reid.onnx", None), tmp_path)
    assert_embeds_like(tmp_path, network, (48, 96))


def test_a_file_that_is_not_onnx_is_refused(tmp_path):
    (tmp_path / "reid.onnx").write_text("not a graph")
    with pytest.raises(InputError, match="cannot be read as ONNX"):
        OnnxFile(tmp_path / "reid.onnx", None)
