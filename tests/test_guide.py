"""The guide's commands, on simulated videos. The shipped box detector stands in for every model."""

import re
import shlex
from pathlib import Path

import av
import numpy as np

from footfall import local_server
from footfall.files import read_table
from footfall_server.demo.footage import truth_table
from footfall_server.scoring import score
from footfall_server.simulation import plaza_scene

GUIDE = (Path(__file__).parents[1] / "docs" / "guide.md").read_text()
MARKS_M = np.array([(x, y, 0) for x in (4, 8, 12) for y in (3, 6, 9)])


def test_from_two_videos_to_counts(footfall, tmp_path):
    scene, views, truths = plaza_scene(2, people=14), [], []
    scene.advance(5)
    cameras = dict(zip(("west", "east"), scene.site.cameras, strict=False))
    for _ in range(24):
        scene.advance(0.25)
        views.append({name: scene.view(camera).image for name, camera in cameras.items()})
        truths.append(scene.truth())
    for name, camera in cameras.items():
        with av.open(tmp_path / f"{name}.mp4", "w") as video:
            stream = video.add_stream(
                "libx264", 4, {"crf": "12", "preset": "ultrafast"}, width=640, height=360
            )
            for images in [*views, None]:
                video.mux(stream.encode(images and av.VideoFrame.from_ndarray(images[name], "rgb24")))
        points = np.hstack([camera.project(MARKS_M)[0].round(), MARKS_M[:, :2]])
        np.savetxt(
            tmp_path / f"{name}.points.csv", points, "%g", ",", header="x_px,y_px,x_m,y_m", comments=""
        )

    output = ""
    with local_server("crowd") as server:
        for command, addition in re.findall(
            r"^\$ footfall (.*?)$|^```toml\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL
        ):
            if addition:
                (tmp_path / "site.toml").write_text((tmp_path / "site.toml").read_text() + addition)
            elif not command.startswith("adapt"):  # It has tests of its own, and takes long.
                words = shlex.split(command.replace("--model lobby", "--model crowd"))
                output += footfall(*words, env={"FOOTFALL_SERVER": server.address})
    assert re.search(r"east: 0\.\d\d m\n", output)
    assert score(truth_table(truths, "positions_m"), read_table(tmp_path / "floor.csv")).moda > 60
    assert "door,forward" in (tmp_path / "counts.csv").read_text()
