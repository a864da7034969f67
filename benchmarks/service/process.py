"""What Linux says of a server's process, and what the server says of itself."""

import re
import urllib.request
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from footfall.local import LocalServer


def status(pid: int | str, field: str) -> int:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def status_mb(pid: int | str, field: str = "VmRSS") -> float:
    return status(pid, field) / 1024


def open_files(pid: int) -> int:
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))


def scraped(server: LocalServer) -> dict[tuple, float]:
    """Every series of /metrics, by its name and then its labels."""
    with urllib.request.urlopen(f"http://{server.http_address}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
    return {
        (one.name, *sorted(one.labels.items())): one.value for family in families for one in family.samples
    }
