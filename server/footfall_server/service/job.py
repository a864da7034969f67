"""One frame set on its way through the server."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import chain
from typing import Any

from footfall.detections import Detections
from footfall.errors import DroppedError, InputError
from footfall.images import Region, Size
from footfall.v1 import tracker_pb2 as pb
from footfall.wire.columns import reason_name, unpack_boxes, unpack_floor
from footfall.wire.frame_sets import too_large_message
from footfall.wire.transport import MAX_FRAME_SET_BYTES
from footfall_server.service.decoding import EncodedFrame
from footfall_server.service.limits import MAX_DETECTIONS, MAX_EMBEDDING_LENGTH, MAX_FRAMES, at_most
from footfall_server.service.tile_inbox import TileInbox
from footfall_server.tracking import TrackUpdate, Unwatched

MAX_WARNINGS = 16
MAX_SKEW_US = 500_000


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
        self.on_tracked: Callable[[Any], TrackUpdate | None] | None = None
        """Gets the tracks, and may give them back with more in them."""
        self.owner: Hashable = 0
        """Whose turn it takes in a model's queue."""
        self.clock: list[int] = []
        self.pictures: list[EncodedFrame] = []

        # Of a site's cameras only.
        self.view_sizes: dict[str, Size] = {}
        self.views_are_masked = False
        self.disagreements_m: dict[str, float] = {}
        self.suspect_cameras: tuple[str, ...] = ()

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

    def capture_time_us(self, last_us: int | None) -> int:
        """The set's own, or that which most of its frames agree on. A frame far from it is set aside."""
        stamps = sorted(frame.time_us for frame in self.frames if frame.time_us is not None)
        if self.time_us is None:
            if not stamps:
                raise DroppedError("the frame set has no capture time: set time_us on it or on its frames")
            groups = [[other for other in stamps if abs(other - stamp) <= MAX_SKEW_US] for stamp in stamps]
            agreed = min(
                groups, key=lambda group: (-len(group), 0 if last_us is None else abs(group[0] - last_us))
            )
            self.time_us = agreed[(len(agreed) - 1) // 2]
        time_us = self.time_us
        skewed = [
            one for one in self.frames if one.time_us is not None and abs(one.time_us - time_us) > MAX_SKEW_US
        ]
        if len(skewed) < len(self.frames):
            for frame in skewed:
                skew_s = ((frame.time_us or 0) - time_us) / 1e6
                self.warn(
                    f"camera {frame.camera}'s clock is {skew_s:+.0f} s from the others', so it is set aside"
                )
                self.frames.remove(frame)
        return time_us

    def for_one_of_its_frames(self, frame: EncodedFrame) -> "Job":
        own = Job(self.sequence)
        own.frames, own.turn, own.owner, own.tracker_time_s = (
            [frame],
            self.turn,
            self.owner,
            self.tracker_time_s,
        )
        return own

    def absorb(self, own: "Job") -> None:
        """Take in what came of one of its frames. Those are worked on side by side."""
        self.windows += own.windows
        for warning in own.warnings:
            self.warn(warning)
        self.timings_s["decode"] = max(self.timings_s["decode"], own.timings_s["decode"])
        self.timings_s["detect"] = time.perf_counter() - own.arrived_at - self.timings_s["decode"]

    def describe(self, result: pb.Result) -> None:
        """Everything in its result but the tracks and counts."""
        timings_s, total_s = self.timings_s, time.perf_counter() - self.arrived_at
        timings_s.update(queue=max(0.0, total_s - sum(timings_s.values())), total=total_s)
        for stage, seconds in timings_s.items():
            setattr(result.timings, f"{stage}_us", round(max(seconds, 0) * 1e6))
        result.sequence, result.time_us = self.sequence, self.time_us or 0
        result.warnings.extend(self.warnings)
        if not self.ready:
            result.missing_cameras.extend(self.missing_cameras)
            result.missing_regions_px.extend(chain.from_iterable(sorted(self.missing_regions)))
            result.windows = self.windows
            result.disagreements_m.update(self.disagreements_m)
            result.suspect_cameras.extend(self.suspect_cameras)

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
            reason = reason_name(part.withheld.reason)
            raise DroppedError(
                part.withheld.message[:1000], reason if reason in ("too_large", "overload") else "invalid"
            )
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
