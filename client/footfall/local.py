"""The real server, started on loopback for as long as a program needs it."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from footfall.errors import UnavailableError, error_for_status

GENERAL_DETECTOR = "facebook/detr-resnet-50"
NO_MODEL = "none"
_INHERITED = ("FOOTFALL_DEVICE", "FOOTFALL_MODELS")


@dataclass(frozen=True)
class LocalServer:
    address: str
    http_address: str
    process: subprocess.Popen


@contextmanager
def local_server(
    *models: str | Path, device: str | None = None, options: Sequence[str] = ()
) -> Iterator[LocalServer]:
    """Serve `models` (default: the general person detector; "none": ready detections only) on free ports.

    `options` are more flags of `footfall serve`. Of its environment variables, only the device's applies.
    """
    command = [sys.executable, "-P", "-m", "footfall", "serve", "--supervised"]
    command += [f"--device={device}"] if device else []
    command += [
        "--listen=127.0.0.1:0",
        "--http=127.0.0.1:0",
        *(f"--model={model}" for model in models),
        *options,
    ]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FOOTFALL_") or k in _INHERITED}
    # In a session of its own, Ctrl-C reaches only us. Should we be killed, it sees its input close.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True, env=environment
    ) as child:
        assert child.stdout
        # A GPU runtime may print before the server does.
        report = next((json.loads(line) for line in child.stdout if line.startswith(b'{"')), None)
        if report is None:
            raise UnavailableError("the server did not start; its reason is above")
        if "error" in report:
            raise error_for_status(report["status"], report["error"])
        yield LocalServer(report["grpc"], report["http"], child)
