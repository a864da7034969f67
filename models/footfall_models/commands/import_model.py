"""`footfall model import`."""

from pathlib import Path
from typing import Annotated

import typer

from footfall.commands.options import parse_size
from footfall.errors import InputError

SIDES_PX = range(16, 4097)


def import_model(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME_OR_FILE",
            help="A Hugging Face object detector (name or folder); an .onnx file of YOLOv8, YOLO11 or "
            "YOLOX; or, as an embedding model, timm/NETWORK or an .onnx file.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The new folder. Default: among the installed models.")
    ] = None,
    size: Annotated[
        str | None,
        typer.Option(metavar="WxH", help="The input size. Larger finds smaller people, more slowly."),
    ] = None,
    operating_point: Annotated[
        float | None,
        typer.Option(
            min=0.001, max=0.999, help="The detector's raw score from which a box counts as a person."
        ),
    ] = None,
    person_class: Annotated[
        str | None, typer.Option(help="A label or number. Default: `person`, or 0 in an .onnx file.")
    ] = None,
    head_class: Annotated[str | None, typer.Option(help="The class of heads, if there is one.")] = None,
    legacy: Annotated[
        bool, typer.Option("--legacy", help="A YOLOX that takes normalised RGB, as ByteTrack's does.")
    ] = False,
) -> None:
    """Turn someone else's network into a model package."""
    from footfall.progress import console
    from footfall_server.detection.catalog import imported_folder
    from footfall_server.detection.package import new_package_folder

    sides = parse_size(size, SIDES_PX) if size else None
    is_onnx = name.lower().endswith(".onnx")
    out = out or imported_folder() / (Path(name).stem if is_onnx else Path(name).resolve().name)
    with new_package_folder(out) as folder:
        console.print(f"Fetching and converting {name}. This happens once, and takes about a minute.")
        from footfall_models.importing import embedding, hugging_face, yolo
        from footfall_models.importing.onnx_files import OnnxFile

        file, classes = OnnxFile(Path(name), sides) if is_onnx else None, (person_class, head_class)
        is_detector = file.is_detector if file else not name.startswith("timm/")
        if (not is_detector and (operating_point or any(classes))) or (legacy and not (file and is_detector)):
            raise InputError("--operating-point and the classes are for detectors, and --legacy is for YOLOX")
        if file and is_detector:
            yolo.import_yolo(file, folder, classes, legacy, operating_point)
        elif file:
            embedding.import_onnx(file, folder)
        elif name.startswith("timm/"):
            embedding.import_timm(name, folder, sides)
        else:
            hugging_face.import_detector(name, folder, sides, operating_point, classes)
    console.print(f"Wrote {out}")
