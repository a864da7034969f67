"""The real footage, and `footfall` run on it as a user would."""

import os
import subprocess
import sys
from pathlib import Path

from footfall.commands.options import FrameRange
from footfall.files import read_table
from footfall.site import Layout, Line, Site, import_site
from footfall_server.detection.package import MANIFEST_FILE
from footfall_server.scoring import Scores, score

DATA = Path(os.environ.get("FOOTFALL_DATA", "../shared/data"))
BUILD = Path("build")
TERRACE, PETS = DATA / "Terrace", DATA / "PETS2009"
PETS_VIDEO = PETS / "View_001.mp4"
TERRACE_FPS, PETS_FPS = 25, 7
TERRACE_TRAINING, TERRACE_TEST = FrameRange(0, 3000), FrameRange(3001, 4000)
PETS_TRAINING, PETS_TEST = FrameRange(1, 400), FrameRange(401, 795)
PETS_LAYOUT = Layout(lines=[Line(name="middle", points_px=[(384, 576), (384, 0)])])


def terrace_site() -> Site:
    line = Line(name="middle", points_m=[(-0.5, 4), (7, 4)])
    return import_site(TERRACE).model_copy(update={"lines": (line,)})


def footfall(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "footfall", *map(str, arguments)], check=True, stdout=sys.stderr)


def package(out: Path, *command: object) -> Path:
    """Made by that command, if it is not there yet."""
    if not (out / MANIFEST_FILE).exists():
        footfall(*command, f"--out={out}")
    return out


def saved(layout: Layout) -> Path:
    (path := BUILD / f"{layout.name}.toml").parent.mkdir(exist_ok=True)
    layout.save(path)
    return path


def _tracked(name: str, *arguments: object) -> Path:
    if not (out := BUILD / "tracks" / f"{name}.jsonl").exists():
        out.parent.mkdir(parents=True, exist_ok=True)
        footfall("track", *arguments, f"--out={out.with_stem('partial-' + name)}")
        out.with_stem("partial-" + name).replace(out)
    return out


def terrace_tracks(name: str, *options: object) -> Path:
    """Of the test frames. They are kept in build/tracks; delete them to track again."""
    site = f"--site={saved(terrace_site())}"
    return _tracked(
        f"terrace-{name}", TERRACE, site, f"--fps={TERRACE_FPS}", f"--frames={TERRACE_TEST}", *options
    )


def pets_tracks(name: str, *options: object) -> Path:
    site = f"--site={saved(PETS_LAYOUT)}"
    return _tracked(f"pets-{name}", PETS_VIDEO, site, f"--fps={PETS_FPS}", f"--frames={PETS_TEST}", *options)


def scores_of(tracks: Path) -> Scores:
    found = read_table(tracks)
    truth = read_table(TERRACE / "truth.csv" if found.boxes is None else PETS / "gt.txt")
    return score(truth.only(found.frame_numbers), found)
