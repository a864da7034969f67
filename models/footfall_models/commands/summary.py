"""What a training or an export says when it has made its package."""

import shlex
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from footfall_server.detection.package import Package

FIGURES = {
    "moda": "MODA",
    "precision": "precision",
    "recall": "recall",
    "ap": "AP",
    "mr2": "MR-2",
    "head_ap": "head AP",
    "head_mr2": "head MR-2",
    "pair_mr2": "pair miss rate",
}


def print_summary(package: "Package") -> None:
    manifest = package.manifest
    print(f"Wrote {package.folder} ({', '.join(manifest.precisions)}).")
    figures = (
        f"{name} {manifest.accuracy[key]:.1f}" for key, name in FIGURES.items() if key in manifest.accuracy
    )
    print(f"On the held-out frames: {', '.join(figures)}.")
    print(f"Serve it with: footfall serve --model {shlex.quote(str(package.folder))}")
