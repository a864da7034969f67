"""What `stream` takes, and the Open message that says it."""

from pathlib import Path
from typing import Literal, TypedDict, get_args

from footfall.errors import InputError
from footfall.site import Layout, load_layout
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.frame_sets import Channels, Encoding

Preset = Literal["default", "paper"]
Mode = Literal["replay", "live"]


class StreamOptions(TypedDict, total=False):
    model: str
    """A detector that the server has loaded. Default: its first."""
    site: Layout | Path | str | None
    """Cameras, for positions on the floor; zones, lines and masks. Default: a floor model's own site."""
    embedding_model: str
    tracker: Preset
    mode: Mode
    """`replay` (default) slows the sender to the detector's pace; `live` drops what would wait."""
    channels: Channels
    """The order of an array's channels. Default: `bgr`, as OpenCV reads them."""
    encoding: Encoding
    """How arrays travel. Default: `raw` to a server on this machine, else `jpeg`."""
    reconnect_s: float
    """How long to keep trying to resume after the connection breaks. Default: 30. With 0 it fails at once."""
    checkpoint_file: Path | str | None
    """Where to keep the stream's state, so that its IDs and counts outlive this process."""


def opening_of(name: str, options: StreamOptions) -> pb.Open:
    for option, value in options.items():
        if option not in (kinds := StreamOptions.__annotations__):
            raise TypeError(f"stream() has no option {option!r}; it has {', '.join(kinds)}")
        if kinds[option] in (Preset, Mode, Channels, Encoding) and value not in get_args(kinds[option]):
            raise InputError(f"{option} must be one of {', '.join(get_args(kinds[option]))}, not {value!r}")
    site = options.get("site")
    site = load_layout(site) if isinstance(site, Path | str) else site
    checkpoints = pb.CHECKPOINTS_UNSPECIFIED if options.get("reconnect_s") == 0 else pb.CHECKPOINTS_PERIODIC
    return pb.Open(
        stream=name,
        model=options.get("model"),
        site_toml=site.to_toml() if site else "",
        embedding_model=options.get("embedding_model"),
        tracker=f"TRACKER_PRESET_{options.get('tracker', 'default').upper()}",
        mode=f"MODE_{options.get('mode', 'replay').upper()}",
        checkpoints=pb.CHECKPOINTS_EVERY_RESULT if options.get("checkpoint_file") else checkpoints,
    )
