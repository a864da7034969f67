"""`footfall track`."""

import math
import re
import signal
import time
import uuid
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from footfall.commands import connection as remote
from footfall.commands.options import Cameras, Fps, FrameRange, Frames, split_names
from footfall.errors import InputError
from footfall.local import GENERAL_DETECTOR, NO_MODEL

if TYPE_CHECKING:
    from footfall.client import Client
    from footfall.site import Layout

_LIVE = "Live cameras"


def track(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE...",
            envvar="FOOTFALL_SOURCES",
            help="For each camera, in the site's order: a video file, a folder of numbered images, an "
            "rtsp:// or http:// address, or /dev/videoN. Or one folder with a subfolder for each camera.",
        ),
    ] = None,
    detections: Annotated[
        Path | None, typer.Option(help="Track this file of ready detections instead.")
    ] = None,
    site: Annotated[
        Path | None, typer.Option(help="Cameras, zones, lines and masks. Default: a floor model's own site.")
    ] = None,
    model: remote.Model = None,
    embedding_model: Annotated[
        str | None, typer.Option(help="A model that describes how each box looks.")
    ] = None,
    fps: Fps = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            help=".txt, .csv, .jsonl, .mp4, or .png for a heat map; repeat it for several. "
            "Default: SOURCE.tracks.csv, here."
        ),
    ] = None,
    counts: Annotated[Path | None, typer.Option(help="A CSV file for the events of zones and lines.")] = None,
    cameras: Cameras = None,
    frames: Frames = None,
    tracker: Annotated[
        Literal["default", "paper"], typer.Option(help="`paper`: the published rules.")
    ] = "default",
    mode: Annotated[
        Literal["replay", "live"] | None,
        typer.Option(help="`live` drops what the detector cannot take. Default: live for cameras only."),
    ] = None,
    grid: Annotated[
        str | None,
        typer.Option(help="wildtrack or multiviewx, for detections that count that data set's cells."),
    ] = None,
    stream: Annotated[
        str | None,
        typer.Option(
            help="The stream's name. Default: the checkpoint's or a random one.", rich_help_panel=_LIVE
        ),
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(help="A file that carries IDs and counts over a restart.", rich_help_panel=_LIVE),
    ] = None,
    tolerance: Annotated[
        float,
        typer.Option(
            min=0.001, max=0.25, help="Seconds by which a set's frames may differ.", rich_help_panel=_LIVE
        ),
    ] = 0.1,
    deadline: Annotated[
        float,
        typer.Option(min=0.001, max=1, help="Seconds to wait for a late camera.", rich_help_panel=_LIVE),
    ] = 0.25,
    server: remote.Server = None,
    token: remote.Token = None,
    tls_ca: remote.TlsCa = None,
    client_cert: remote.ClientCert = None,
    client_key: remote.ClientKey = None,
) -> None:
    """Track the people in live cameras, videos, image folders or a file of detections."""
    from footfall.files import open_counts, open_writer
    from footfall.progress import console
    from footfall.run import Tally, track_source
    from footfall.site import Site, load_layout
    from footfall.sources.cameras import by_camera, open_cameras
    from footfall.sources.capture import RealTime, Source
    from footfall.sources.detection_file import DetectionFile
    from footfall.sources.live import LiveCameras
    from footfall.sources.live_camera import is_live
    from footfall.wire.conversation import RECONNECT_S
    from footfall.wire.frame_sets import Payload

    sources, frames = sources or [], frames or FrameRange()
    if bool(sources) == bool(detections):
        raise InputError("give either a SOURCE or --detections")
    if detections and (model or embedding_model or cameras):
        raise InputError("--detections takes no --model, --embedding-model or --cameras")
    live = any(map(is_live, sources))
    if live and not all(map(is_live, sources)):
        raise InputError("live cameras and recordings cannot be tracked together")
    if checkpoint and not live:
        raise InputError("--checkpoint is for live cameras: a recording starts again from its first frame")
    inputs = [] if live else [detections] if detections else list(map(Path, sources))
    outputs = out or [
        Path(f"{time.strftime('%Y%m%d-%H%M%S') if live else inputs[0].resolve().stem}.tracks.csv")
    ]
    if live:
        outputs, counts = list(map(_unused, outputs)), counts and _unused(counts)
    written = [*outputs, *filter(None, [counts])]
    _check_paths([*inputs, *filter(None, [site])], [*written, *filter(None, [checkpoint])])
    layout = load_layout(site) if site else None

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the files are closed whole
    tally = Tally()
    # An interruption is how a live run ends.
    with suppress(*[KeyboardInterrupt] * live), ExitStack() as stack:
        models = [NO_MODEL] if detections else [model or GENERAL_DETECTOR, *filter(None, [embedding_model])]
        client = remote.Connection(server, token, tls_ca, client_cert, client_key).open(stack, *models)
        layout = layout or (None if detections else _site_of(client, model))
        if counts and not (layout and (layout.zones or layout.lines)):
            raise InputError("--counts needs a --site with zones or lines")
        whole_site = layout if isinstance(layout, Site) else None
        if cameras and not whole_site:
            raise InputError("--cameras needs a --site or a floor model, which name the cameras")
        used_site = whole_site.select(split_names(cameras)) if whole_site else None
        source: Source[Payload]
        if live:
            source = LiveCameras(by_camera(sources, whole_site, used_site), fps, frames, tolerance, deadline)
            aligner = source.aligner
            stack.callback(lambda: setattr(tally, "unsent", aligner.unused))
            stack.callback(source.close)
        else:
            source = (
                DetectionFile(detections, fps, frames, grid)
                if detections
                else open_cameras(inputs, whole_site, used_site, fps, frames)
            )
            source = RealTime(source) if mode == "live" else source
        writers = [
            stack.enter_context(open_writer(path, fps=source.fps, site=used_site or layout))
            for path in outputs
        ]
        writers += [stack.enter_context(open_counts(counts))] if counts else []
        opened = client.stream(
            stream or (checkpoint.stem if checkpoint else f"track-{uuid.uuid4().hex[:8]}"),
            model=remote.served_name(model),
            embedding_model=remote.served_name(embedding_model),
            site=used_site or layout,
            tracker=tracker,
            mode=mode or ("live" if live else "replay"),
            channels="rgb",
            reconnect_s=0 if not server else math.inf if live else RECONNECT_S,
            checkpoint_file=checkpoint,
        )
        track_source(stack.enter_context(opened), source, writers, tally)
        if not tally.tracked:
            raise InputError("every frame was dropped" if tally.drops else f"there are no frames in {frames}")
    console.print(f"{tally}. Wrote {', '.join(map(str, written))}", *tally.counts(), sep="\n")


def _unused(path: Path) -> Path:
    """What an earlier live run wrote cannot be made again, so a restart writes beside it."""
    others = (path.with_suffix(f".{number}{path.suffix}") for number in count(2))
    return next(other for other in others if not other.exists()) if path.is_file() else path


def _check_paths(inputs: list[Path], outputs: list[Path]) -> None:
    for path in inputs:
        if not path.exists():
            # A mistyped address ends up here, with its password.
            raise InputError(f"{re.sub(':.*@', ':…@', str(path))} does not exist")
    for index, path in enumerate(outputs):
        if path.resolve() in [other.resolve() for other in (*inputs, *outputs[:index])]:
            raise InputError(f"--out {path} would overwrite a file that this run reads or writes")


def _site_of(client: "Client", model: str | None) -> "Layout | None":
    from footfall.site import Site

    detectors = (served for served in client.models() if served.kind != "embedding")
    served = next((one for one in detectors if not model or one.name == remote.served_name(model)), None)
    return Site.from_toml(served.site_toml) if served and served.site_toml else None
