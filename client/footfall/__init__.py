"""Track people in real time: the SDK that a camera gateway installs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from footfall.async_client import AsyncClient as AsyncClient
    from footfall.client import Client as Client
    from footfall.detections import BoxDetections as BoxDetections
    from footfall.detections import FloorDetections as FloorDetections
    from footfall.errors import FootfallError as FootfallError
    from footfall.local import local_server as local_server
    from footfall.results import Result as Result
    from footfall.results import Track as Track
    from footfall.site import Site as Site
    from footfall.tiles import LargeFrame as LargeFrame
    from footfall.tiles import Tile as Tile
    from footfall.tiles import TiledFrame as TiledFrame
    from footfall.wire.endpoints import Tls as Tls

# Loaded on use: gRPC, NumPy and OpenCV together would double the time of `footfall --help`.
_MODULES = {
    "AsyncClient": "async_client",
    "BoxDetections": "detections",
    "Client": "client",
    "FloorDetections": "detections",
    "FootfallError": "errors",
    "LargeFrame": "tiles",
    "Result": "results",
    "Site": "site",
    "Tile": "tiles",
    "TiledFrame": "tiles",
    "Tls": "wire.endpoints",
    "Track": "results",
    "local_server": "local",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'footfall' has no attribute {name!r}")
    return getattr(import_module(f"footfall.{_MODULES[name]}"), name)
