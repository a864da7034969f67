"""What a training or an export says when it has made its package."""

import shlex
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from footfall_server.detection.package import Package


def print_summary(package: "Package") -> None:
    manifest = package.manifest
    print(f"Wrote {package.folder} ({', '.join(manifest.precisions)}).")
    print(
        "On the held-out frames: MODA {moda:.1f}, precision {precision:.1f}, recall {recall:.1f}.".format_map(
            manifest.accuracy
        )
    )
    print(f"Serve it with: footfall serve --model {shlex.quote(str(package.folder))}")
