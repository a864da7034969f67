"""The manual says only what works."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer

from benchmarks.service.process import scraped
from footfall.cli import build_app
from footfall.files import read_table
from footfall.images import encode_jpeg
from footfall.site import Site
from footfall.site.model import layout_from_toml
from tests.toys import picture

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


@each_page
def test_every_command_and_flag_exists(page):
    for line in re.findall(r"(?:^\$ |^ *|`)footfall ([a-z][^`#\n]*)", page.read_text(), re.MULTILINE):
        command, words = typer.main.get_command(build_app()), line.split()
        while hasattr(command, "commands") and words:
            command = command.commands[words.pop(0)]
        flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", line)) <= flags | {"--help"}, line
    for module in re.findall(r"python -m (benchmarks[\w.]*\w)", page.read_text()):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists()


@each_page
def test_python_snippets_and_site_files_work(page, server, client, toy_site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in blocks(page, "toml"):
        layout_from_toml(text)
    Site.from_toml(blocks(ROOT / "docs" / "sites.md", "toml")[0]).save("site.toml")
    for name in "gt.txt", "det.txt":
        Path(name).write_text("1,1,10,20,40,100,1,-1,-1,-1\n")
    image, table = picture((10, 10)), read_table("gt.txt")
    for text in blocks(page, "python"):
        with client.stream("snippet") as stream:
            given = {
                "Client": type(client),
                "stream": stream,
                "image": image,
                "result": stream.track(image, 0),
            }
            given |= {"site": toy_site, "tracks": table}
            exec(text.replace("localhost:50051", server.address), given)


def test_every_metric_is_listed(server):
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "operations.md").read_text()))
    names = {
        re.sub("^footfall_|_(bucket|sum|count)$", "", name)
        for name, *_ in scraped(server)
        if "footfall" in name
    }
    assert names <= listed


def test_grpcurl_needs_no_proto_file(program, server):
    commands = [line[2:] for line in blocks(ROOT / "docs" / "api.md", "console")[0].splitlines()]
    outputs = [
        subprocess.check_output(
            [program("grpcurl"), *shlex.split(line.replace("localhost:50051", server.address))[1:]]
        )
        for line in commands
    ]
    assert json.loads(outputs[0])["models"][0]["name"] == "boxes"
    assert re.search(rb'"ids": \[\s*"1"', outputs[1])


def test_the_node_client_tracks_from_the_proto_alone(program, server, tmp_path):
    shutil.copytree(ROOT / "examples" / "node", tmp_path, dirs_exist_ok=True)
    subprocess.run(
        [program("npm"), "install", "--silent", "--no-audit", "--ignore-scripts"], cwd=tmp_path, check=True
    )
    (tmp_path / "a.jpg").write_bytes(encode_jpeg(picture((10, 10))[..., ::-1]))
    proto = ROOT / "proto" / "footfall" / "v1" / "tracker.proto"
    command = [program("node"), "track.js", proto, server.address, "a.jpg", "package.json", "a.jpg"]
    environment = os.environ | {"no_grpc_proxy": "127.0.0.1"}
    first, bad, last = map(
        json.loads, subprocess.check_output(command, cwd=tmp_path, env=environment).splitlines()
    )
    assert first["ids"] == last["ids"] == [1]
    assert "neither JPEG nor PNG" in bad["message"]
