"""What an adaptation ends with: figures and pictures, both from frames that training left out."""

import shlex
import statistics
import time
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from footfall.files.video import drawing
from footfall.images import encode_jpeg, read_image, resize
from footfall.site import Camera
from footfall_models.adapt.cleaning import Cleaned
from footfall_models.adapt.teacher import Lesson
from footfall_models.training.split import held_out_indices, spread
from footfall_server.detection.package import Package

TEXT_FILE, PICTURE_FILE = "report.txt", "report.jpg"
PICTURES, COLUMNS, PANEL_WIDTH_PX, MOST_VIEWS = 6, 3, 640, 3
COLOURS = {"label": drawing.PALETTE[3], "ignored": drawing.MUTED, "model": drawing.PALETTE[4]}

Detect = Callable[[Sequence[np.ndarray]], np.ndarray]


def _panel(image: np.ndarray, camera: Camera | None, marks: Sequence[np.ndarray], title: str) -> np.ndarray:
    scale = PANEL_WIDTH_PX / image.shape[1]
    size = PANEL_WIDTH_PX, round(image.shape[0] * scale)
    panel = resize(image, size).copy()
    for places, colour, thickness in zip(marks, COLOURS.values(), (4, 1, 2), strict=True):
        boxes = camera.stretched(*size).person_boxes(places) if camera else places * scale
        for box in boxes[np.isfinite(boxes).all(axis=1)].round().astype(int).tolist():
            cv2.rectangle(panel, box[:2], box[2:], colour, thickness)
    drawing.caption(panel, f"{title}  ·  green: label  ·  grey: ignored  ·  pink: new model", 13)
    return panel


def write_report(
    package: Package, detect: Detect, lessons: Sequence[Lesson], labels: Sequence[Cleaned], teacher_s: float
) -> str:
    manifest = package.manifest
    cameras: Sequence[Camera | None] = manifest.site.cameras[:MOST_VIEWS] if manifest.site else [None]
    panels, times_s = [], []
    for index in spread(sorted(held_out_indices(len(lessons))), PICTURES // len(cameras)):
        images = [read_image(path) for path in lessons[index].paths]
        for _ in range(5):
            started = time.perf_counter()
            found = detect(images)
            times_s.append(time.perf_counter() - started)
        marks = labels[index].people, labels[index].doubtful, found
        title = f"frame {lessons[index].number}"
        panels += [
            _panel(image, camera, marks, title) for image, camera in zip(images, cameras, strict=False)
        ]
    height = max(len(panel) for panel in panels)
    sheet = drawing.filled(COLUMNS * PANEL_WIDTH_PX, -(-len(panels) // COLUMNS) * height, drawing.BACKGROUND)
    for index, panel in enumerate(panels):
        top, left = index // COLUMNS * height, index % COLUMNS * PANEL_WIDTH_PX
        sheet[top : top + len(panel), left : left + PANEL_WIDTH_PX] = panel
    (package.folder / PICTURE_FILE).write_bytes(encode_jpeg(sheet))

    own_s = statistics.median(times_s)
    people, doubtful = sum(len(one.people) for one in labels), sum(len(one.doubtful) for one in labels)
    text = (
        f"Labels     {people:,} people in {len(lessons):,} frame sets, model-labelled. Tracking filled "
        f"{sum(one.filled for one in labels):,} gaps, dropped {sum(one.dropped for one in labels):,} "
        f"flickers and ignored {doubtful:,} doubtful ones.\n"
        f"Agreement  MODA {manifest.accuracy['moda']:.1f} against those labels, on frames left out of "
        "training. It does not count the mistakes that both models make.\n"
        f"Speed      {1 / own_s:.1f} frame sets a second, {teacher_s / own_s:.0f}× the teacher's "
        f"{1 / teacher_s:.2f}.\n"
        f"Pictures   {package.folder / PICTURE_FILE} (they show your footage)\n\n"
        f"Serve it with: footfall serve --model {shlex.quote(str(package.folder))}\n"
    )
    (package.folder / TEXT_FILE).write_text(text, encoding="utf-8")
    return text
