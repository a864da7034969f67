"""A large frame as messages. They are made one by one as gRPC takes them, so few tiles exist at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from footfall.detections import Detections
from footfall.tiles import ArrayFrame, LargeFrame, Tile, TiledFrame, overview_of
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import pack_drop
from footfall.wire.frame_sets import FrameSetEncoder, Payload

# From about 4K up, the tiles that the server wants cost less to send than the frame.
LARGE_ARRAY_PIXELS = 5_000_000


def as_large_frame(payload: Payload) -> LargeFrame | TiledFrame | None:
    """The payload of a box stream, if it should travel as tiles."""
    only = next(iter(payload.values())) if isinstance(payload, Mapping) and len(payload) == 1 else payload
    if isinstance(only, Detections | bytes):  # The test for a protocol is slow.
        return None
    if isinstance(only, np.ndarray):
        return ArrayFrame(only) if only.shape[2:] == (3,) and only.size > 3 * LARGE_ARRAY_PIXELS else None
    return only if isinstance(only, TiledFrame | LargeFrame) else None


class LargeFrameSender:
    def __init__(
        self, encoder: FrameSetEncoder, sequence: int, time_us: int, frame: LargeFrame | TiledFrame
    ) -> None:
        self._sequence, self._time_us = sequence, time_us
        self._encoder = encoder
        self._frame = frame
        self._ended = self._spent = False

    def opening(self) -> Iterator[pb.TrackRequest]:
        """It is called again if the connection breaks."""
        self._ended = False

        def messages() -> Iterator[pb.TrackRequest]:
            frame, request = self._frame, self._request(time_us=self._time_us, more=True)
            large = request.frame_set.large_frame
            large.width_px, large.height_px = frame.size
            large.ask = not isinstance(frame, TiledFrame)
            overview = frame.overview if isinstance(frame, TiledFrame) else overview_of(frame)
            if overview is not None:
                self._encoder.fill(large.overview, overview)
            yield request
            if isinstance(frame, TiledFrame):
                if self._spent:
                    raise ValueError("they came from an iterator, and the connection broke after it was read")
                self._spent = isinstance(frame.tiles, Iterator)
                yield from self._tiles(frame.tiles)

        return self._guarded(messages)

    def answer(self, wanted: pb.TilesWanted) -> Iterator[pb.TrackRequest]:
        frame = self._frame
        assert not isinstance(frame, TiledFrame)
        regions = map(tuple, np.reshape(wanted.regions_px, (-1, 4)).tolist())
        sizes = map(tuple, np.reshape(wanted.sizes_px, (-1, 2)).tolist())
        tiles = (Tile(frame.cut(region, size), region) for region, size in zip(regions, sizes, strict=True))
        return self._guarded(lambda: self._tiles(tiles))

    def _tiles(self, tiles: Iterable[Tile]) -> Iterator[pb.TrackRequest]:
        for tile in tiles:
            request = self._request(more=True)
            message = request.frame_set.tiles.add()
            message.left_px, message.top_px, message.right_px, message.bottom_px = tile.region
            self._encoder.fill(message.frame, tile.image)
            yield request
        yield self._request()

    def _guarded(self, messages: Callable[[], Iterator[pb.TrackRequest]]) -> Iterator[pb.TrackRequest]:
        """An exception inside gRPC's sender would cancel the whole stream; this way it costs one frame."""
        try:
            if not self._ended:
                yield from messages()
        except Exception as error:
            self._ended = True
            yield self._request(
                withheld=pack_drop("invalid", f"the frame's tiles could not be made: {error!r}")
            )

    def _request(
        self, time_us: int | None = None, more: bool = False, withheld: pb.Drop | None = None
    ) -> pb.TrackRequest:
        part = pb.FrameSet(sequence=self._sequence, time_us=time_us, more=more, withheld=withheld)
        return pb.TrackRequest(frame_set=part)
