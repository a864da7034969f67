"""A Hugging Face object detector as a box detector of people."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import ModelCard

from footfall.errors import InputError
from footfall.local import GENERAL_DETECTOR
from footfall_models.importing.conversion import convert
from footfall_models.importing.pixels import Normalise
from footfall_server.detection.package import InputConvention, Manifest, Package, ScoreMapping

PERSON_LABELS = ("person", "pedestrian")
# 4:3, 16:9 and upright 9:16, at about equal cost.
FREE_SIZES = ((768, 576), (1024, 576), (576, 1024))
SOFTMAX_OPERATING_POINT = 0.9
SIGMOID_OPERATING_POINT = 0.5
CHOSEN_OPERATING_POINTS = {GENERAL_DETECTOR: (0.97, "chosen on frames 1 to 400 of PETS 2009 S2L1, view 1")}


class ReadOut(torch.nn.Module):
    """Each query's box as fractions of the image, and its score, for each class that is wanted."""

    def __init__(self, classes: list[int], labels: int) -> None:
        super().__init__()
        self.classes, self.labels = classes, labels

    def forward(self, logits: torch.Tensor, boxes: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # A class beyond the labels is "no object", which competes with them.
        scores = logits.softmax(-1) if logits.shape[-1] > self.labels else logits.sigmoid()
        centres, halves = boxes[..., :2], boxes[..., 2:] / 2
        corners = partial(torch.cat, [centres - halves, centres + halves], -1)
        return tuple(output for index in self.classes for output in (corners(), scores[..., index]))


def _class_index(labels: dict[int, str], wanted: tuple[str, ...], flag: str) -> int:
    for index, label in labels.items():
        if label.lower() in wanted or str(index) in wanted:
            return index
    raise InputError(
        f"there is no class {wanted[0]}; choose with {flag} among {', '.join(labels.values())[:300]}"
    )


class PersonDetector(torch.nn.Module):
    def __init__(self, detector: Any, processor: Any, person: str | None, head: str | None) -> None:
        super().__init__()
        labels = {int(index): label for index, label in detector.config.id2label.items()}
        classes = [_class_index(labels, (person.lower(),) if person else PERSON_LABELS, "--person-class")]
        classes += [_class_index(labels, (head.lower(),), "--head-class")] if head else []
        scaling = (
            (processor.image_mean, processor.image_std) if processor.do_normalize else ([0] * 3, [1] * 3)
        )
        self.normalise = Normalise(*scaling)
        self.detector = detector
        self.read_out = ReadOut(classes, len(labels))

    def forward(self, images: torch.Tensor) -> tuple[torch.Tensor, ...]:
        found = self.detector(pixel_values=self.normalise(images))
        return self.read_out(found.logits, found.pred_boxes)

    @torch.inference_mode()
    def usual_operating_point(self, size: tuple[int, int]) -> float:
        classes = self.detector(pixel_values=torch.zeros(1, 3, size[1], size[0])).logits.shape[-1]
        return SOFTMAX_OPERATING_POINT if classes > self.read_out.labels else SIGMOID_OPERATING_POINT


def import_detector(
    name: str,
    folder: Path,
    size: tuple[int, int] | None = None,
    operating_point: float | None = None,
    classes: tuple[str | None, str | None] = (None, None),
) -> None:
    """`name` is a model on the hub, or a folder of `save_pretrained`. `classes`: of bodies and heads."""
    os.environ["TRANSFORMERS_DISABLE_TORCH_CHECK"] = "1"  # Its checks of shapes have no ONNX form.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Safetensors only and no remote code: importing a model must not run its author's program.
        detector = transformers.AutoModelForObjectDetection.from_pretrained(
            name,
            use_safetensors=True,
            trust_remote_code=False,
            attn_implementation="eager",
            dtype=torch.float32,
        )
        processor = transformers.AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{name} cannot be loaded as an object detector: {str(error).splitlines()[0]}"
        ) from None
    network = PersonDetector(detector, processor, *classes).eval()
    fixed = (processor.size.get("width"), processor.size.get("height"))
    sizes = (size,) if size else (fixed,) if all(fixed) else FREE_SIZES
    if operating_point:
        point, origin = operating_point, "given at import"
    elif name in CHOSEN_OPERATING_POINTS:
        point, origin = CHOSEN_OPERATING_POINTS[name]
    else:
        point, origin = network.usual_operating_point(sizes[0]), "the default for its kind of scores"
    manifest = Manifest(
        kind="boxes",
        architecture=detector.config.model_type,
        source=Path(name).name if Path(name).is_dir() else name,
        input=InputConvention(sizes=sizes),
        score_mapping=ScoreMapping.around(point, origin),
        **card_facts(name),
    )
    convert(
        network,
        Package(folder, manifest),
        ("boxes", "scores", "heads", "head_scores")[: 4 if classes[1] else 2],
    )


def card_facts(name: str) -> dict[str, Any]:
    """The licence and training data, as the model's card states them."""
    try:
        card = ModelCard.load(Path(name) / "README.md" if Path(name).is_dir() else name).data.to_dict()
    except (OSError, ValueError):
        card = {}
    datasets = card.get("datasets") or ["not stated"]
    return {
        "licence": str(card.get("license") or "not stated"),
        "training_data": datasets if isinstance(datasets, str) else ", ".join(datasets),
    }
