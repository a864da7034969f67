"""What all streams share: the loaded models and the threads that work for them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeVar

from footfall.errors import DroppedError, InputError, NotFoundError
from footfall_server.detection.models import Detector, Embedder, Model
from footfall_server.detection.runtime import usable_cores
from footfall_server.service.metrics import Metrics
from footfall_server.service.turns import Request, Turns

log = logging.getLogger(__name__)
T = TypeVar("T")
M = TypeVar("M", bound=Model)

FAILURES_TO_BE_UNHEALTHY = 5
LONGEST_GIVING_WAY_S = 0.25


class Engine:
    def __init__(self, metrics: Metrics, on_health_change: Callable[[], object]) -> None:
        self.metrics = metrics
        self.models: dict[str, Model] = {}
        self._on_health_change = on_health_change
        self._workers = ThreadPoolExecutor(usable_cores(), "footfall-work")
        self._runners: dict[str, Turns] = {}
        self._failures_in_a_row: dict[str, int] = {}
        self._tile_runs: dict[str, asyncio.Semaphore] = {}
        self._frames_in_work = 0
        self._lull = asyncio.Event()
        self._lull.set()

    def add(self, model: Model) -> None:
        if model.name in self.models:
            raise InputError(f"two models are named {model.name!r}; rename one's folder")
        self.models[model.name] = model
        self._runners[model.name] = Turns(model.runs_in_flight, model.frame_batch)
        self._tile_runs[model.name] = asyncio.Semaphore(model.runs_in_flight)
        self._failures_in_a_row[model.name] = 0
        self.metrics.add_model(model)

    @property
    def healthy(self) -> bool:
        return all(failures < FAILURES_TO_BE_UNHEALTHY for failures in self._failures_in_a_row.values())

    def detector(self, name: str) -> Detector | None:
        if name:
            return self._named(name, Detector, "detector")
        return next((model for model in self.models.values() if isinstance(model, Detector)), None)

    def embedder(self, name: str) -> Embedder | None:
        return self._named(name, Embedder, "embedding model") if name else None

    async def work(self, job: Callable[[], T]) -> tuple[T, float]:
        """Run a job off the event loop. Returns its value and the seconds that it ran."""
        return await asyncio.get_running_loop().run_in_executor(self._workers, _timed, job)

    async def infer(self, model: Model, owner: Hashable, job: Callable[[], T]) -> tuple[T, float]:
        """Like `work`, in the model's own queue, so that a slow model holds up no other."""
        return await self.request(model, owner, Request(lambda _: [job()]))

    async def request(self, model: Model, owner: Hashable, request: Request) -> tuple[Any, float]:
        try:
            outcome = await asyncio.wrap_future(self._runners[model.name].submit(owner, request))
        except Exception as error:  # ONNX Runtime's errors share no base class
            log.error("model %s failed: %s", model.name, error, extra={"model": model.name})
            self._set_failures(model, self._failures_in_a_row[model.name] + 1)
            raise DroppedError(f"model {model.name} failed: {error}", "detector_failed") from None
        if self._failures_in_a_row[model.name]:
            self._set_failures(model, 0)
        return outcome

    @contextmanager
    def right_of_way(self) -> Iterator[None]:
        """Around the work on an ordinary frame, which the many windows of a large one must not delay."""
        self._frames_in_work += 1
        self._lull.clear()
        try:
            yield
        finally:
            self._frames_in_work -= 1
            if not self._frames_in_work:
                self._lull.set()

    @asynccontextmanager
    async def giving_way(self, model: Model) -> AsyncIterator[None]:
        """Around a run on a large frame's windows. It waits for a lull, but not for ever."""
        async with self._tile_runs[model.name]:
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_GIVING_WAY_S):
                    await self._lull.wait()
            yield

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)
        for turns in self._runners.values():
            turns.close()

    def _set_failures(self, model: Model, failures: int) -> None:
        self._failures_in_a_row[model.name] = failures
        self._on_health_change()

    def _named(self, name: str, kind: type[M], what: str) -> M:
        loaded = {model.name: model for model in self.models.values() if isinstance(model, kind)}
        for model in loaded.values():
            if name in (model.name, model.package.manifest.source):
                return model
        raise NotFoundError(f"the server has no {what} {name[:200]!r}; it has: {', '.join(loaded) or 'none'}")


def _timed(job: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return job(), time.perf_counter() - started
