"""`footfall track`."""

import math
import signal
import uuid
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from footfall.commands.options import Cameras, FrameRange, Frames, split_names
from footfall.errors import InputError
from footfall.local import GENERAL_DETECTOR, NO_MODEL, local_server

if TYPE_CHECKING:
    from footfall.client import Client
    from footfall.site import Site


def track(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SOURCE...",
            help="A video file or a folder of numbered images for each camera, in the site's order; "
            "or one folder with a subfolder named after each camera.",
        ),
    ] = None,
    detections: Annotated[
        Path | None, typer.Option(help="Track this file of ready detections instead.")
    ] = None,
    site: Annotated[Path | None, typer.Option(help="The site file. Default: the floor model's own.")] = None,
    model: Annotated[
        str | None, typer.Option(help="A package's folder or name. Default: the general person detector.")
    ] = None,
    embedding_model: Annotated[
        str | None, typer.Option(help="A model that describes how each box looks.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Default: a server started for this run.")
    ] = None,
    fps: Annotated[float | None, typer.Option(help="The real frame rate. Default: the source's own.")] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            help=".txt, .csv, .jsonl or .mp4; repeat it for several. Default: SOURCE.tracks.csv, here."
        ),
    ] = None,
    cameras: Cameras = None,
    frames: Frames = None,
    tracker: Annotated[
        Literal["default", "paper"], typer.Option(help="`paper`: the published rules.")
    ] = "default",
    mode: Annotated[
        Literal["replay", "live"],
        typer.Option(help="`live` plays the source in real time and drops what the detector cannot take."),
    ] = "replay",
    grid: Annotated[
        str | None,
        typer.Option(help="wildtrack or multiviewx, for detections that count that data set's cells."),
    ] = None,
) -> None:
    """Track the people in videos, image folders or a file of detections."""
    from footfall.client import Client
    from footfall.files import open_writer
    from footfall.progress import console
    from footfall.run import track_source
    from footfall.site import Site
    from footfall.sources.cameras import open_cameras
    from footfall.sources.capture import RealTime, Source
    from footfall.sources.detection_file import DetectionFile
    from footfall.wire.frame_sets import Payload

    if bool(sources) == bool(detections):
        raise InputError("give either a SOURCE or --detections")
    if detections and (model or embedding_model or cameras):
        raise InputError("--detections takes no --model, --embedding-model or --cameras")
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"--fps must be above 0, not {fps}")
    inputs = [detections] if detections else sources or []
    outputs = out or [Path(f"{inputs[0].resolve().stem}.tracks.csv")]
    _check_paths(inputs, outputs)
    given_site = Site.load(site) if site else None
    frames = frames or FrameRange()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the files are closed whole
    with ExitStack() as stack:
        if not server:
            models = (
                [NO_MODEL] if detections else [model or GENERAL_DETECTOR, *filter(None, [embedding_model])]
            )
            server = stack.enter_context(local_server(*models)).address
        client = stack.enter_context(Client(server))
        source: Source[Payload]
        if detections:
            source, used_site = DetectionFile(detections, fps, frames, grid), given_site
        else:
            whole_site = given_site or _site_of(client, model)
            if cameras and not whole_site:
                raise InputError("--cameras needs a floor model, whose site names the cameras")
            used_site = whole_site.select(split_names(cameras)) if whole_site else None
            source = open_cameras(inputs, whole_site, used_site, fps, frames)
        stream = stack.enter_context(
            client.stream(
                f"track-{uuid.uuid4().hex[:8]}",
                model=_served_name(model),
                embedding_model=_served_name(embedding_model),
                site=None if detections else used_site,
                tracker=tracker,
                mode=mode,
                channels="rgb",
            )
        )
        writers = [stack.enter_context(open_writer(path, fps=source.fps, site=used_site)) for path in outputs]
        tally = track_source(stream, RealTime(source) if mode == "live" else source, writers)
        if not tally.tracked:
            raise InputError("every frame was dropped" if tally.drops else f"there are no frames in {frames}")
    console.print(f"{tally}. Wrote {', '.join(map(str, outputs))}")


def _check_paths(inputs: list[Path], outputs: list[Path]) -> None:
    for path in inputs:
        if not path.exists():
            raise InputError(f"{path} does not exist")
    for index, path in enumerate(outputs):
        if path.resolve() in [other.resolve() for other in (*inputs, *outputs[:index])]:
            raise InputError(f"--out {path} would overwrite a file that this run reads or writes")


def _served_name(model: str | None) -> str:
    """A server knows a package by its folder's name."""
    return Path(model).resolve().name if model and Path(model).is_dir() else model or ""


def _site_of(client: "Client", model: str | None) -> "Site | None":
    from footfall.site import Site

    detectors = (served for served in client.models() if served.kind != "embedding")
    served = next((served for served in detectors if not model or served.name == _served_name(model)), None)
    return Site.from_toml(served.site_toml) if served and served.site_toml else None
