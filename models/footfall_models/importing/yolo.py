"""An ONNX detector in the output layout of YOLOv8 and YOLO11, or of YOLOX, as a box detector of people."""

from pathlib import Path
from typing import Any

import numpy as np

from footfall.errors import InputError
from footfall.images import Size
from footfall_models.importing.onnx_files import OnnxFile, save_checked
from footfall_server.detection.package import InputConvention, Manifest, Package, ScoreMapping
from footfall_server.detection.runtime import Graph
from footfall_server.diagnosis import sample_images

OPERATING_POINT = 0.4
CAPACITY, SAME_IOU, LOWEST_RAW_SCORE = 1000, 0.65, 0.02
ASPECTS = (16 / 9, 4 / 3, 9 / 16)
STRIDE_SETS = ((8, 16, 32), (8, 16, 32, 64), (4, 8, 16, 32))
RGB, BGR = [0, 1, 2], [2, 1, 0]
# The order of the channels, and the mean and deviation that the network was trained with.
PIXELS: dict[str, tuple[list, list, list]] = {
    "yolov8": (RGB, [0, 0, 0], [255, 255, 255]),
    "yolox": (BGR, [0, 0, 0], [1, 1, 1]),
    "yolox-legacy": (RGB, [123.675, 116.28, 103.53], [58.395, 57.12, 57.375]),
}

# The frame keeps its shape, and grey fills the rest of the input, as in these networks' training.
_GRAPH = """
yolo (uint8[1, height, width, 3] images) => ({outputs}) {{
    planes = Transpose<perm=[0, 3, 1, 2]>(images)
    floats = Cast<to=1>(planes)
    shape = Shape(floats)
    spare = Sub(input_shape, shape)
    pads = Concat<axis=0>(no_pads, spare)
    padded = Pad(floats, pads, grey)
    ordered = Gather<axis=1>(padded, channels)
    centred = Sub(ordered, mean)
    pixels = Div(centred, deviation)
    raw = Identity(pixels)
    rows = Transpose<perm={order}>(raw)
    places = Gather<axis=2>(rows, place_columns)
    sizes = Gather<axis=2>(rows, size_columns)
    {decoding}
    halves = Mul(sides, half)
    starts = Sub(centres, halves)
    ends = Add(centres, halves)
    corners = Concat<axis=2>(starts, ends)
    whole_extent = Gather(shape, extent_axes)
    extent = Cast<to=1>(whole_extent)
    fractions = Div(corners, extent)
    {parts}
}}"""
_IN_PIXELS = "centres = Identity(places)  sides = Identity(sizes)"
_IN_CELLS = """
    cells = Add(places, grid)
    centres = Mul(cells, strides)
    grown = Exp(sizes)
    sides = Mul(grown, strides)
"""
_PART = """
    {b}_factors = Gather<axis=2>(rows, {b}_columns)
    {b}_column = ReduceProd({b}_factors, last_axis)
    {b}_row = Transpose<perm=[0, 2, 1]>({b}_column)
    {b}_triples = NonMaxSuppression(corners, {b}_row, capacity, same_iou, lowest)
    {b}_kept = Gather<axis=1>({b}_triples, two)
    {b}_count = Shape({b}_kept)
    {b}_spare = Sub(capacity, {b}_count)
    {b}_pads = Concat<axis=0>(zero, {b}_spare)
    {b}_found = Gather<axis=1>(fractions, {b}_kept)
    {b} = Pad({b}_found, {b}_pads, , row_axis)
    {b}_found_column = Gather<axis=1>({b}_column, {b}_kept)
    {b}_found_scores = Squeeze({b}_found_column, last_axis)
    {s} = Pad({b}_found_scores, {b}_pads, , row_axis)
"""


def _anchors(size: Size, count: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Each output row's cell and stride, if there are `count` of them."""
    for strides in STRIDE_SETS:
        levels = [
            np.indices((-(-size[1] // one), -(-size[0] // one))).reshape(2, -1).T[:, ::-1] for one in strides
        ]
        if sum(map(len, levels)) == count:
            return np.vstack(levels).astype(np.float32), np.repeat(strides, list(map(len, levels)))[:, None]
    return None


def _sizes(size: Size) -> tuple[Size, ...]:
    """The largest frames of the usual shapes that fit the input."""
    width, height = size
    fitted = ((min(width, round(height * aspect)), min(height, round(width / aspect))) for aspect in ASPECTS)
    return tuple(dict.fromkeys([size, *fitted]))


def _class_index(text: str, classes: int, path: Path) -> int:
    if not (text.isdecimal() and int(text) < classes):
        raise InputError(f"the classes of {path} are the numbers 0 to {classes - 1}, not {text!r}")
    return int(text)


def import_yolo(
    file: OnnxFile,
    folder: Path,
    classes: tuple[str | None, str | None],
    legacy: bool,
    operating_point: float | None,
) -> None:
    """`classes` are those of bodies (default: 0) and of heads."""
    path, (width, height) = file.path, file.size
    if file.batch > 1:
        raise InputError(f"{path} takes {file.batch} images at once; export it for one")
    sample = sample_images((1, height, width, 3)).transpose(0, 3, 1, 2).astype(np.float32) / 255
    (raw,) = Graph(path).run({file.input: np.ascontiguousarray(sample)}).values()
    is_yolox = not _anchors(file.size, raw.shape[2])
    if (
        not (anchors := _anchors(file.size, raw.shape[1 if is_yolox else 2]))
        or min(raw.shape[1:]) < 5 + is_yolox
    ):
        raise InputError(
            f"{path} gives {raw.shape}, which is neither YOLOv8's (1, 4 + classes, cells) nor YOLOX's "
            "(1, cells, 5 + classes). Export it without NMS"
        )
    if legacy and not is_yolox:
        raise InputError(f"--legacy is for YOLOX, and {path} has YOLOv8's layout")
    layout, first_class = ("yolox-legacy" if legacy else "yolox", 5) if is_yolox else ("yolov8", 4)
    # YOLOX is exported with or without its decoding. Only decoded centres reach across the image.
    in_cells = is_yolox and np.percentile(raw[0, :, 0], 90) < width / 2
    channels, mean, deviation = PIXELS[layout]
    floats: dict[str, Any] = {"grey": 114, "half": 0.5, "grid": anchors[0], "strides": anchors[1]}
    floats |= {"mean": np.reshape(mean, (3, 1, 1)), "deviation": np.reshape(deviation, (3, 1, 1))}
    floats |= {"same_iou": [SAME_IOU], "lowest": [LOWEST_RAW_SCORE]}
    whole: dict[str, Any] = {"input_shape": [1, 3, height, width], "no_pads": [0] * 4, "channels": channels}
    whole |= {"place_columns": [0, 1], "size_columns": [2, 3], "extent_axes": [3, 2, 3, 2], "two": 2}
    whole |= {"capacity": [CAPACITY], "zero": [0], "row_axis": [1], "last_axis": [2]}
    parts, outputs = [], []
    for (boxes, scores), name in zip(
        [("boxes", "scores"), ("heads", "head_scores")], (classes[0] or "0", classes[1]), strict=True
    ):
        if name is not None:
            column = first_class + _class_index(name, raw.shape[2 if is_yolox else 1] - first_class, path)
            whole[f"{boxes}_columns"] = [4, column] if is_yolox else [column]
            parts.append(_PART.format(b=boxes, s=scores))
            outputs.append(f"float[1, {CAPACITY}, 4] {boxes}, float[1, {CAPACITY}] {scores}")
    text = _GRAPH.format(
        outputs=", ".join(outputs),
        order=[0, 1, 2] if is_yolox else [0, 2, 1],
        decoding=_IN_CELLS if in_cells else _IN_PIXELS,
        parts="".join(parts),
    )
    constants = {name: np.array(value, np.float32) for name, value in floats.items()}
    constants |= {name: np.array(value, np.int64) for name, value in whole.items()}
    point, origin = (
        (operating_point, "given at import") if operating_point else (OPERATING_POINT, "the default for YOLO")
    )
    manifest = Manifest(
        kind="boxes",
        architecture=layout,
        source=path.name,
        input=InputConvention(sizes=_sizes(file.size), shortest_person_px=32),
        licence="not stated",
        training_data="not stated",
        score_mapping=ScoreMapping.around(point, origin),
    )
    save_checked(file.wrapped(text, **constants), Package(folder, manifest))
