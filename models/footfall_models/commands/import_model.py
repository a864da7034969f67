"""`footfall model import`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from footfall.errors import InputError

SIDES_PX = range(16, 4097)


def import_model(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME_OR_FILE",
            help="A Hugging Face object detector (name or folder); or, as an embedding model, timm/NETWORK "
            "or an .onnx file.",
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
) -> None:
    """Turn someone else's network into a model package."""
    from footfall.progress import console
    from footfall_server.detection.catalog import imported_folder
    from footfall_server.detection.package import new_package_folder

    sides = _parse_size(size) if size else None
    is_onnx = name.lower().endswith(".onnx")
    if operating_point and (is_onnx or name.startswith("timm/")):
        raise InputError("--operating-point is for detectors, and this is imported as an embedding model")
    out = out or imported_folder() / (Path(name).stem if is_onnx else Path(name).resolve().name)
    with new_package_folder(out) as folder:
        console.print(f"Fetching and converting {name}. This happens once, and takes about a minute.")
        from footfall_models.importing import embedding, hugging_face

        if is_onnx:
            embedding.import_onnx(Path(name), folder, sides)
        elif name.startswith("timm/"):
            embedding.import_timm(name, folder, sides)
        else:
            hugging_face.import_detector(name, folder, sides, operating_point)
    console.print(f"Wrote {out}")


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,4})[xX×](\d{1,4})", text)
    if not match or not all(int(side) in SIDES_PX for side in match.groups()):
        raise InputError(f"--size is WIDTHxHEIGHT, each {SIDES_PX[0]} to {SIDES_PX[-1]}, not {text!r}")
    return int(match[1]), int(match[2])
