import re

import av
import pytest


@pytest.mark.parametrize(
    ("scene", "seconds", "frames", "least_mota"), [("plaza", 3, 30, 85), ("gigapixel", 1, 5, 40)]
)
def test_a_demo_tracks_scores_and_draws_without_torch(footfall, tmp_path, scene, seconds, frames, least_mota):
    # The server that the demo starts inherits this too, and lists its imports in the same output.
    output = footfall("demo", "--scene", scene, "--seconds", seconds, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = re.findall(r"^import time:.*\| +(\w+)$", output, re.MULTILINE)
    assert "onnxruntime" in imported
    assert "torch" not in imported
    assert "Watch it live at http://127.0.0.1:" in output
    assert float(re.search(r"MOTA ([\d.]+)%", output)[1]) > least_mota
    with av.open(tmp_path / "footfall-demo.mp4") as video:
        assert sum(1 for _ in video.decode(video=0)) == frames


@pytest.mark.parametrize(("out", "cause"), [("demo.csv", "must end in .mp4"), ("no/demo.mp4", "no folder")])
def test_a_video_that_cannot_be_written_is_refused_before_any_work(footfall, out, cause):
    output = footfall("demo", "--out", out, ok=False)
    assert cause in output
    assert "simulating" not in output
