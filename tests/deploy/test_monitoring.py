import json
import re
import subprocess
import time
import urllib.parse
import urllib.request
from pathlib import Path

import yaml

from benchmarks.service.fleet import free_address, running, wait_for_port
from footfall import Client, local_server
from footfall.site import Area, Line
from footfall_server.simulation import plaza_scene

DEPLOY = Path(__file__).parents[2] / "deploy"
TOKEN = "a-token-for-these-tests-only"


def test_the_alerts_fire_when_they_should(program):
    subprocess.run(
        [program("promtool"), "test", "rules", "alerts.test.yml"], cwd=DEPLOY / "prometheus", check=True
    )


def test_prometheus_scrapes_a_busy_server_and_every_panel_and_rule_finds_its_series(program, tmp_path):
    panels = json.loads((DEPLOY / "grafana" / "footfall.json").read_text())["panels"]
    waiting = {
        target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]
    }
    rules = (DEPLOY / "prometheus" / "alerts.yml").read_text()
    waiting |= set(re.findall(r"footfall_\w+", rules))
    scene, address = plaza_scene(1, people=25), free_address()
    zone, line = (
        Area(name="west", points_m=[(0, 0), (8, 0), (8, 12), (0, 12)]),
        Line(name="mid", points_m=[(8, 0), (8, 12)]),
    )
    site = scene.site.model_copy(update={"zones": (zone,), "lines": (line,)})

    def has_data(query):
        with urllib.request.urlopen(
            f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': query})}"
        ) as answer:
            return any(series["value"][1] != "NaN" for series in json.load(answer)["data"]["result"])

    with (
        local_server("crowd", options=[f"--token={TOKEN}"]) as server,
        Client(server.address, token=TOKEN) as client,
    ):
        (tmp_path / "token").write_text(TOKEN)
        settings = yaml.safe_load((DEPLOY / "prometheus" / "prometheus.yml").read_text())
        settings |= {
            "global": {"scrape_interval": "500ms"},
            "rule_files": [str(DEPLOY / "prometheus" / "alerts.yml")],
        }
        settings["scrape_configs"][0]["authorization"]["credentials_file"] = "token"
        settings["scrape_configs"][0]["static_configs"][0]["targets"] = [server.http_address]
        (tmp_path / "prometheus.yml").write_text(json.dumps(settings))
        flags = (
            f"--config.file={tmp_path}/prometheus.yml",
            f"--storage.tsdb.path={tmp_path}",
            f"--web.listen-address={address}",
        )
        with (
            running(program("prometheus"), *flags, "--log.level=error"),
            client.stream("busy", site=site) as stream,
        ):
            wait_for_port(address)
            for step in range(120):
                scene.advance(0.3)
                stream.track(scene.jpegs(), 0.3 * step)
                time.sleep(0.2)
                if step > 8 and not (waiting := {query for query in waiting if not has_data(query)}):
                    break
    assert not waiting
