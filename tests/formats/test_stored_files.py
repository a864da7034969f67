"""Files as each released version stored them, and whatever else a user might hand in."""

import json
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from footfall import BoxDetections
from footfall.errors import InputError, LimitError
from footfall.files import read_table
from footfall.site import Site
from footfall.site.model import layout_from_toml
from footfall_models.training.checkpoint import Checkpoint
from footfall_server.detection.package import Package
from tests.toys import picture

HERE = Path(__file__).parent


def test_a_site_of_version_1():
    site = Site.load(HERE / "site.v1.toml")
    assert tomllib.loads(site.to_toml()) == tomllib.loads((HERE / "site.v1.toml").read_text())
    assert [shape.name for shape in site.shapes] == ["till", "door", "poster"]


def package_with(manifest, folder):
    (folder / "manifest.json").write_text(manifest)
    for name in "model.onnx", "model.int8.onnx":
        (folder / name).touch()
    return Package.load(folder)


def test_a_manifest_of_version_1(tmp_path):
    stored = (HERE / "manifest.v1.json").read_text()
    loaded = package_with(stored, tmp_path).manifest
    assert json.loads(loaded.model_dump_json(exclude_unset=True)) == json.loads(stored)


def test_a_streams_checkpoint_of_version_1(client, tmp_path):
    options = {
        "site": HERE / "lines.v1.toml",
        "checkpoint_file": shutil.copy(HERE / "stream.v1.checkpoint", tmp_path),
    }
    with client.stream("stored", **options) as stream:
        result = stream.track(BoxDetections([[200, 0, 240, 100], [900, 0, 940, 100]], [0.9, 0.9]), 2.0)
    assert stream.resumed
    assert (result.sequence, result.tracks.ids.tolist(), result.lines["door"].forward) == (21, [1, 2], 1)


def test_tracks_of_version_1():
    assert read_table(HERE / "tracks.v1.jsonl").ids.tolist() == [1, 1]


def test_a_trainings_checkpoint_of_version_1():
    saved = Checkpoint.load(HERE / "training.v1.safetensors")
    assert (saved.step, saved.weights["w"].tolist(), saved.optimisers["adam"][0]["step"].item()) == (
        7,
        [1, 2],
        7,
    )


VALUES = st.recursive(
    st.one_of(st.booleans(), st.integers(-(2**63), 2**63 - 1), st.floats(), st.text(max_size=5)),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "model", "x"]), inner)
    ),
    max_leaves=6,
)


def mutated(data, tree):
    """With one value, anywhere in it, replaced or removed."""
    node = tree
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(VALUES)
    if not data.draw(st.integers(0, 5)):
        del node[key]
    return tree


def test_any_site_file_is_served_or_refused_with_its_cause(client):
    @given(st.data())
    def check(data):
        text = tomlkit.dumps(mutated(data, tomllib.loads((HERE / "site.v1.toml").read_text())))
        with suppress(InputError, LimitError), client.stream("any", site=layout_from_toml(text)) as stream:
            (result,) = stream.track_all([({"southwest": picture((10, 10))[:180]}, 0)])
            assert not result.drop or result.drop.reason != "detector_failed", result.drop

    check()


def test_any_manifest_loads_or_is_refused_with_its_cause(tmp_path):
    @given(st.data())
    def check(data):
        manifest = mutated(data, json.loads((HERE / "manifest.v1.json").read_text()))
        try:
            assert package_with(json.dumps(manifest), tmp_path).manifest.kind == "floor"
        except InputError as error:
            assert "manifest.json" in str(error)  # noqa: PT017

    check()
