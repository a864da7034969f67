"""All that a stream remembers: its epoch, clock, tracks and counts, and when they go into a checkpoint."""

import hashlib
import re
import time
import uuid

from footfall.errors import InputError
from footfall.site import Layout, Site
from footfall.v1 import tracker_pb2 as pb
from footfall_server.service import checkpoints
from footfall_server.service.clock import StreamClock
from footfall_server.service.job import Job
from footfall_server.service.stream_tracker import StreamTracker

CHECKPOINT_EVERY_S, CHECKPOINT_EVERY_SETS = 1.0, 100
HIGHEST_ID = 1 << 60


class Memory:
    def __init__(self, opening: pb.Open, layout: Layout, model: str) -> None:
        """Goes on from the opening's checkpoint if it can, and otherwise says why not in `not_resumed`."""
        self._name, self._policy = opening.stream, opening.checkpoints
        self._layout, self._paper = layout, opening.tracker == pb.TRACKER_PRESET_PAPER
        floor = layout.floor if isinstance(layout, Site) else None
        self._setup = hashlib.sha256(
            f"{model}|{opening.embedding_model}|{self._paper}|{floor}".encode()
        ).hexdigest()[:16]
        self._start_afresh()
        self._saved_at, self._unsaved = time.monotonic(), 0
        self.resumed, self.not_resumed = False, ""
        self.sequence, self.replayed_through, self._highest_id = 0, -1, 0
        if not opening.HasField("resume"):
            return
        resume = opening.resume
        if not resume.HasField("checkpoint"):
            raise InputError("a stream resumes only from a checkpoint: the server keeps nothing of it")
        if not 0 <= resume.highest_id <= HIGHEST_ID:
            raise InputError(f"highest_id must be 0 to {HIGHEST_ID}")
        self.sequence, self.replayed_through = resume.checkpoint.sequence, resume.answered_sequence
        try:
            self._restore(resume.checkpoint)
            self.resumed, self._highest_id = True, resume.highest_id
        except InputError as error:
            self._start_afresh()
            self.not_resumed = str(error)

    def before_tracking(self, job: Job) -> None:
        if self._highest_id and job.sequence > self.replayed_through:
            self.tracker.skip_ids(self._highest_id)
            self._highest_id = 0

    def wants_first_checkpoint(self) -> bool:
        return self._policy != pb.CHECKPOINTS_UNSPECIFIED

    def is_checkpoint_due(self, job: Job, drop_reason: str | None) -> bool:
        """Ready detections are cheap to send again, and frames are not."""
        if self._policy == pb.CHECKPOINTS_UNSPECIFIED or drop_reason == "overload":
            return False
        self._unsaved += 1
        return (
            self._policy == pb.CHECKPOINTS_EVERY_RESULT
            or bool(drop_reason or not job.ready)
            or self._unsaved >= CHECKPOINT_EVERY_SETS
            or time.monotonic() - self._saved_at >= CHECKPOINT_EVERY_S
        )

    def save(self, sequence: int, clock: list[int], into: pb.Checkpoint) -> None:
        """`clock` is as it stood when that frame set was admitted: later ones have moved it on."""
        into.stream, into.epoch, into.sequence, into.setup = self._name, self.epoch, sequence, self._setup
        checkpoints.pack(self.tracker.save() | {"clock": clock}, into)
        self._saved_at, self._unsaved = time.monotonic(), 0

    def _start_afresh(self) -> None:
        self.epoch, self.clock = uuid.uuid4().hex[:16], StreamClock()
        self.tracker = StreamTracker("paper" if self._paper else "default", self._layout)

    def _restore(self, checkpoint: pb.Checkpoint) -> None:
        arrays = checkpoints.unpack(checkpoint)
        if checkpoint.stream != self._name:
            raise InputError(f"the checkpoint is of another stream, {checkpoint.stream[:200]!r}")
        if checkpoint.setup != self._setup:
            raise InputError("the checkpoint was made with another model, tracker preset or floor")
        if not re.fullmatch("[0-9a-f]{16}", checkpoint.epoch):
            raise InputError("the checkpoint's epoch is malformed")
        self.clock.restore(arrays["clock"])
        self.tracker.restore(arrays)
        self.epoch = checkpoint.epoch
