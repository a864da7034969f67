"""The server that a demo starts, and keeping it busy for the viewer."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from footfall.client import Client, Stream
from footfall.local import local_server
from footfall.progress import console
from footfall.run import track_source
from footfall.sources.capture import RealTime, Source
from footfall.wire.frame_sets import Payload


@contextmanager
def demo_server(model: str) -> Iterator[tuple[Client, str]]:
    """A client, and the viewer's address."""
    with local_server(model, options=["--pictures"]) as server, Client(server.address) as client:
        viewer = f"http://{server.http_address}/"
        console.print(f"Watch it live at {viewer} (`footfall demo --keep-running` keeps that open)")
        yield client, viewer


def keep_streaming(stream: Stream, source: Source[Payload], viewer: str) -> None:
    console.print(f"\nStill running: open {viewer}, and press Ctrl-C to stop.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), stream:
        track_source(stream, RealTime(source), [])
