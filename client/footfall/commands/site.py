"""`footfall site import` and `footfall site check`."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from footfall.commands import connection as remote
from footfall.commands.options import FrameRange, Frames
from footfall.errors import InputError
from footfall.local import GENERAL_DETECTOR

if TYPE_CHECKING:
    from footfall.results import Result
    from footfall.site.coverage import Coverage


def import_site(
    dataset: Annotated[Path, typer.Argument(help="A Terrace, PETS2009, Wildtrack or MultiviewX folder.")],
    out: Annotated[Path, typer.Option(help="The site file to write.")] = Path("site.toml"),
) -> None:
    """Write the site file of a public data set."""
    from footfall.site import datasets
    from footfall.site.coverage import Coverage

    site = datasets.import_site(dataset)
    if out.is_file() and out.read_text(encoding="utf-8", errors="replace") not in ("", site.to_toml()):
        raise InputError(f"{out} exists and holds something else; remove it or choose another --out")
    site.save(out)
    _report(Coverage.of(site))
    print(f"\nWrote {out}")


def check_site(
    file: Annotated[Path, typer.Argument(help="The site file.")],
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="An image, a video or a folder of numbered images for each camera, in the site's order; "
            "or one folder with a subfolder named after each camera.",
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(help=".png or .jpg. Default: FILE.check.png, here.")] = None,
    compare: Annotated[
        bool, typer.Option(help="With videos or folders: find people, and measure how the cameras disagree.")
    ] = True,
    model: remote.Model = None,
    frames: Frames = None,
    server: remote.Server = None,
    token: remote.Token = None,
    tls_ca: remote.TlsCa = None,
    client_cert: remote.ClientCert = None,
    client_key: remote.ClientKey = None,
) -> None:
    """Draw the floor on each view, show what the cameras cover, and question unlikely calibrations."""
    from footfall.site import Site
    from footfall.site.agreement import measure
    from footfall.site.coverage import Coverage
    from footfall.site.picture import save_picture, site_picture
    from footfall.site.stills import first_images
    from footfall.sources.folder import IMAGE_SUFFIXES

    out, sources = out or Path(f"{file.stem}.check.png"), sources or []
    if out.resolve() in [path.resolve() for path in (file, *sources)]:
        raise InputError(f"--out {out} would overwrite a file that this check reads")
    coverage = Coverage.of(Site.load(file))
    images = first_images(sources, coverage.site.camera_names) if sources else {}
    save_picture(out, site_picture(coverage, images))
    _report(coverage, images)
    if images:
        print(f"\nWrote {out}. Each post must stand on the same spot in every view, as tall as a person.")
    else:
        print(f"\nWrote {out}. Add a SOURCE for each camera to see the grid on real frames.")
    stills = any(source.suffix.lower() in IMAGE_SUFFIXES for source in sources)
    if compare and len(images) > 1 and not stills:
        with ExitStack() as stack:
            connection = remote.Connection(server, token, tls_ca, client_cert, client_key)
            client = connection.open(stack, model or GENERAL_DETECTOR)
            result = measure(
                client, remote.served_name(model), coverage.site, sources, frames or FrameRange()
            )
        _report_disagreement(coverage.site.camera_names, result)


def _report_disagreement(cameras: tuple[str, ...], result: "Result | None") -> None:
    if not (result and result.disagreements_m):
        print(
            "\nDisagreement is unknown: it takes a box detector, and --frames with people in several views."
        )
        return
    print("\nDisagreement: how far each camera's people stand from where the others put them.")
    for name in cameras:
        metres = result.disagreements_m.get(name)
        verdict = "  <- knocked, or wrongly calibrated" if name in result.suspect_cameras else ""
        print(f"  {name}: {'too few people in common' if metres is None else f'{metres:.2f} m'}{verdict}")


def _report(coverage: "Coverage", images: dict | None = None) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from footfall.site.plausibility import questions, size_questions

    site, console = coverage.site, Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    headers = "image", "lens", "x, y, z (m)", "heading", "tilt down", "floor seen"
    table = Table(
        "camera", *(Column(header, justify="right") for header in headers), box=None, pad_edge=False
    )
    for camera, share in zip(site.cameras, coverage.camera_shares, strict=True):
        place = ", ".join(f"{length_m:.1f}" for length_m in camera.position_m)
        angles = f"{camera.heading_deg:.0f}", f"{camera.tilt_down_deg:.0f}"
        size = f"{camera.width_px}x{camera.height_px}"
        table.add_row(camera.name, size, camera.lens.model, place, *angles, f"{share:.0%}")
    console.print(f"{site.name}: {site.floor}\n")
    console.print(table)
    once, twice = coverage.share_seen_by(1), coverage.share_seen_by(2)
    console.print(f"\n{once:.1%} of the floor is seen, {twice:.1%} by two cameras or more.")
    if len(site.cameras) > 2 and (pair := coverage.best_pair()):
        names = "+".join(pair.names)
        console.print(f"Best pair: {names}, which sees {pair.covered:.1%}, {pair.overlap:.1%} with both.")
    for question in (*questions(coverage), *size_questions(site, images or {})):
        console.print(f"question: {question}", style="yellow")
