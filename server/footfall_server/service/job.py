"""One frame set on its way through the server."""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Callable

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError
from footfall.images import Region, Size
from footfall.results import Tracks
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import unpack_boxes, unpack_floor
from footfall.wire.frame_sets import too_large_message
from footfall.wire.transport import MAX_FRAME_SET_BYTES
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.limits import MAX_DETECTIONS, MAX_EMBEDDING_LENGTH, MAX_FRAMES, at_most
from footfall_server.service.tile_inbox import TileInbox
from footfall_server.tracking import Unwatched

MAX_WARNINGS = 16


class Job:
    def __init__(self, sequence: int) -> None:
        self.sequence = sequence
        self.frames: list[EncodedFrame] = []
        self.ready: Detections | None = None
        self.time_us: int | None = None
        self.tracker_time_s = 0.0
        self.frame_size: Size | None = None
        self.missing_cameras: list[str] = []
        self.unwatched: Unwatched | None = None
        self.warnings: list[str] = []
        self.timings_s: dict[str, float] = defaultdict(float)
        self.arrived_at = time.perf_counter()
        self.outcome: asyncio.Future[Detections | DroppedError] = asyncio.get_running_loop().create_future()
        self.accepted = False
        self.turn = asyncio.Event()
        """Set once every earlier frame set of the stream is tracked."""
        self.on_tracked: Callable[[Tracks], None] | None = None

        # Of a large frame only.
        self.inbox: TileInbox | None = None
        self.wanted: asyncio.Future[pb.TilesWanted] | None = None
        self.missing_regions: set[Region] = set()
        self.windows = 0

    def add(self, part: pb.FrameSet) -> None:
        """Take in one of the frame set's messages."""
        if part.HasField("time_us"):
            self.time_us = part.time_us
        if not self.inbox:
            self.arrived_at = time.perf_counter()
        if not self.outcome.done():
            try:
                self._take(part)
            except InputError as error:
                self.settle(DroppedError(str(error)))
            except DroppedError as error:
                self.settle(error)

    async def add_tiles(self, part: pb.FrameSet) -> None:
        if not self.inbox:
            return
        try:
            for tile in part.tiles:
                await self.inbox.put(tile)
        except DroppedError as error:
            self.settle(error)
        if not part.more:
            self.inbox.close()

    def want(self, tiles: pb.TilesWanted) -> None:
        if self.wanted and not self.wanted.done():
            tiles.sequence = self.sequence
            self.wanted.set_result(tiles)

    def warn(self, warning: str | None) -> None:
        if warning and warning not in self.warnings and len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(warning)

    def capture_time_us(self) -> int:
        if self.time_us is None:
            stamps = [frame.time_us for frame in self.frames if frame.time_us is not None]
            if not stamps:
                raise DroppedError("the frame set has no capture time: set time_us on it or on its frames")
            self.time_us = statistics.median_low(stamps)
        return self.time_us

    def settle(self, outcome: Detections | DroppedError) -> None:
        self.frames = []
        if self.inbox:
            self.inbox.close()
            self.want(pb.TilesWanted())
        if not self.outcome.done():
            self.outcome.set_result(outcome)

    def _take(self, part: pb.FrameSet) -> None:
        if part.HasField("large_frame") and not self.inbox:
            self.inbox = TileInbox(part.large_frame)
            self.wanted = asyncio.get_running_loop().create_future() if self.inbox.asks else None
            self.inbox.check()
        if part.tiles and not self.inbox:
            raise DroppedError("tiles need a `large_frame` in their frame set's first message")
        kind = part.WhichOneof("ready")
        if kind == "withheld":
            too_large = part.withheld.reason == pb.DROP_REASON_TOO_LARGE
            raise DroppedError(part.withheld.message[:1000], "too_large" if too_large else "invalid")
        at_most(MAX_FRAMES, len(self.frames) + len(part.frames), "frames")
        self.frames += map(EncodedFrame, part.frames)
        if (size_bytes := sum(len(frame.data) for frame in self.frames)) > MAX_FRAME_SET_BYTES:
            raise DroppedError(too_large_message(size_bytes), "too_large")
        if kind:
            if self.ready:
                raise DroppedError("a frame set's detections must come in one message")
            columns = part.boxes if kind == "boxes" else part.floor
            at_most(MAX_DETECTIONS, max(len(columns.scores), len(part.boxes.head_scores)), "detections")
            length = len(columns.embeddings) // max(1, len(columns.scores))
            at_most(MAX_EMBEDDING_LENGTH, length, "numbers in each embedding")
            self.ready = unpack_boxes(part.boxes) if kind == "boxes" else unpack_floor(part.floor)
        if sum(map(bool, (self.frames, self.inbox, self.ready))) > 1:
            raise DroppedError("a frame set holds only one of frames, a large frame and ready detections")
