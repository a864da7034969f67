"""`footfall adapt`."""

from pathlib import Path
from typing import Annotated

import typer

from footfall.commands.options import Cameras, Fps, FrameRange, Frames, split_names
from footfall.errors import InputError
from footfall.local import GENERAL_DETECTOR


def adapt(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...",
            exists=True,
            help="A video file or a folder of numbered images; with --site, one for each camera.",
        ),
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the package and its report.")],
    site: Annotated[
        Path | None, typer.Option(help="Train GRACE for this site. Without it, a box detector.")
    ] = None,
    cameras: Cameras = None,
    fps: Fps = None,
    frames: Frames = None,
    teacher: Annotated[
        str, typer.Option(help="The box detector that labels the footage.")
    ] = GENERAL_DETECTOR,
    minutes: Annotated[
        float,
        typer.Option(min=0.1, max=100_000, help="The time budget. It ends sooner where more is no help."),
    ] = 25,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Seeds the weights and the augmentation.")] = 0,
) -> None:
    """Make a fast model of your own from footage without labels. Repeat the command to resume."""
    from footfall.site import Site
    from footfall_models.training.output import refuse_to_overwrite

    refuse_to_overwrite(out)
    if cameras and not site:
        raise InputError("--cameras needs --site")
    whole_site = Site.load(site) if site else None
    used = whole_site.select(split_names(cameras)) if whole_site else None

    from footfall_models.adapt import run
    from footfall_models.adapt.plan import Request

    names = [str(source.resolve()) for source in sources]
    request = Request(
        sources=names, frames=frames or FrameRange(), fps=fps, teacher=teacher, site=used, seed=seed
    )
    print(run.adapt(request, whole_site, out, minutes), end="")
