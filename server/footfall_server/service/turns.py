"""A model's queue: streams take turns, and like frames that wait together run as one batch."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Request:
    run: Callable[[list], list]
    """From items to their outcomes."""
    item: Any = None
    kind: Hashable = None
    """Requests of one kind may share a run. None shares with nobody."""
    outcome: Future = field(default_factory=Future)
    """The item's, with the seconds that its run took."""


class Turns:
    def __init__(self, runs_in_flight: int, batch: int) -> None:
        self._threads = ThreadPoolExecutor(runs_in_flight, "footfall-model")
        self._batch = batch
        self._waiting: dict[Hashable, deque[Request]] = {}
        """By owner, in the order of their next turns."""
        self._lock = threading.Lock()

    def submit(self, owner: Hashable, request: Request) -> Future:
        with self._lock:
            self._waiting.setdefault(owner, deque()).append(request)
        self._threads.submit(self._serve)
        return request.outcome

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _serve(self) -> None:
        with self._lock:
            batch = self._take()
        if batch := [request for request in batch if request.outcome.set_running_or_notify_cancel()]:
            _run(batch)

    def _take(self) -> list[Request]:
        batch: list[Request] = []
        while self._waiting and len(batch) < self._batch and not (batch and batch[0].kind is None):
            alike = (
                owner for owner, queue in self._waiting.items() if not batch or queue[0].kind == batch[0].kind
            )
            if (owner := next(alike, None)) is None:
                break
            queue = self._waiting.pop(owner)
            batch.append(queue.popleft())
            if queue:
                self._waiting[owner] = queue
        return batch


def _run(batch: list[Request]) -> None:
    started = time.perf_counter()
    try:
        outcomes = batch[0].run([request.item for request in batch])
    except Exception as error:  # ONNX Runtime's errors share no base class
        if len(batch) == 1:
            batch[0].outcome.set_exception(error)
        else:  # One stream's bad frame must not cost the others theirs.
            for request in batch:
                _run([request])
        return
    for request, outcome in zip(batch, outcomes, strict=True):
        request.outcome.set_result((outcome, time.perf_counter() - started))
