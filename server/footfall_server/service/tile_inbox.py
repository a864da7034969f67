"""A large frame as it arrives: its size and overview first, then tiles that wait here for their turn."""

import asyncio
from collections.abc import AsyncIterator

from footfall.errors import DroppedError
from footfall.v1 import tracker_pb2 as pb
from footfall_server.service import limits
from footfall_server.service.decoding import EncodedFrame

WAITING_TILES = 4


class EncodedTile:
    def __init__(self, tile: pb.Tile) -> None:
        self.frame = EncodedFrame(tile.frame, limits.MAX_TILE_PIXELS)
        self.region = tile.left_px, tile.top_px, tile.right_px, tile.bottom_px


class TileInbox:
    def __init__(self, large: pb.LargeFrame) -> None:
        self.size = large.width_px, large.height_px
        self.asks = large.ask
        self.overview = (
            EncodedFrame(large.overview, limits.MAX_TILE_PIXELS) if large.HasField("overview") else None
        )
        self._tiles: asyncio.Queue[EncodedTile | None] = asyncio.Queue()
        self._room = asyncio.Event()
        self._closed = False
        self._count = self._area = 0

    @property
    def awaits_tiles(self) -> bool:
        return not self._closed and self._tiles.empty()

    def check(self) -> None:
        if not all(self.size):
            raise DroppedError("a large frame needs its width_px and height_px")
        limits.at_most(limits.MAX_LARGE_FRAME_SIDE_PX, max(self.size), "pixels along one side")
        limits.at_most(limits.MAX_LARGE_FRAME_PIXELS, self.size[0] * self.size[1], "pixels")

    async def put(self, message: pb.Tile) -> None:
        """Waits while enough tiles are waiting, which slows the sender."""
        if self._closed:
            return
        tile = EncodedTile(message)
        left, top, right, bottom = tile.region
        if not (left < right <= self.size[0] and top < bottom <= self.size[1]):
            raise DroppedError(
                "the tile at {} is empty or outside the {}×{} frame".format(tile.region, *self.size)
            )
        self._count += 1
        self._area += (right - left) * (bottom - top)
        limits.at_most(limits.MAX_TILES, self._count, "tiles")
        limits.at_most(limits.MAX_TILE_LAYERS, self._area // (self.size[0] * self.size[1]), "layers of tiles")
        self._tiles.put_nowait(tile)
        while self._tiles.qsize() > WAITING_TILES and not self._closed:
            self._room.clear()
            await self._room.wait()

    def close(self) -> None:
        """No more tiles are taken."""
        self._closed = True
        self._tiles.put_nowait(None)
        self._room.set()

    async def __aiter__(self) -> AsyncIterator[EncodedTile]:
        while tile := await self._tiles.get():
            self._room.set()
            yield tile
