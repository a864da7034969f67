"""What all streams share: the loaded models and the threads that work for them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TypeVar

from footfall.errors import DroppedError, InputError, NotFoundError
from footfall_server.detection.models import Detector, Embedder, Model
from footfall_server.detection.runtime import usable_cores
from footfall_server.service.metrics import Metrics

log = logging.getLogger(__name__)
T = TypeVar("T")
M = TypeVar("M", bound=Model)

# With two runs of a model in flight, one fills the other's serial stretches and its copies to a GPU.
RUNS_IN_FLIGHT = 2
FAILURES_TO_BE_UNHEALTHY = 5
LONGEST_GIVING_WAY_S = 0.25


class Engine:
    def __init__(self, metrics: Metrics, on_health_change: Callable[[], object]) -> None:
        self.metrics = metrics
        self.models: dict[str, Model] = {}
        self._on_health_change = on_health_change
        self._workers = ThreadPoolExecutor(usable_cores(), "footfall-work")
        self._runners: dict[str, Executor] = {}
        self._failures_in_a_row: dict[str, int] = {}
        self._tile_runs = asyncio.Semaphore(RUNS_IN_FLIGHT)
        self._frames_in_work = 0
        self._lull = asyncio.Event()
        self._lull.set()

    def add(self, model: Model) -> None:
        if model.name in self.models:
            raise InputError(f"two models are named {model.name!r}; rename one's folder")
        self.models[model.name] = model
        self._runners[model.name] = ThreadPoolExecutor(RUNS_IN_FLIGHT, "footfall-model")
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

    async def infer(self, model: Model, job: Callable[[], T]) -> tuple[T, float]:
        """Like `work`, in the model's own queue, so that a slow model holds up no other."""
        try:
            outcome = await asyncio.get_running_loop().run_in_executor(self._runners[model.name], _timed, job)
        except Exception as error:  # ONNX Runtime's errors share no base class
            log.error("model %s failed: %s", model.name, error)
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
    async def giving_way(self) -> AsyncIterator[None]:
        """Around a run on a large frame's windows. It waits for a lull, but not for ever."""
        async with self._tile_runs:
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_GIVING_WAY_S):
                    await self._lull.wait()
            yield

    def close(self) -> None:
        for pool in (self._workers, *self._runners.values()):
            pool.shutdown(cancel_futures=True)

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
