"""Where work runs: at once if it is light, and otherwise in a queue for its size."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Request

from forest_core.threads import running
from forestlab.api.base.host import Cost
from forestlab.errors import ApiError
from forestlab.server.config import Config

Result = TypeVar("Result")

MEDIUM_SECONDS = 1.0


class _Job:
    def __init__(self) -> None:
        self.fraction: float | None = None
        self.abandoned = False

    def report(self, fraction: float) -> None:
        if self.abandoned:
            raise ApiError(499, "The client has gone.")
        self.fraction = fraction


class _Queue:
    """Threads that give way to the event loop, and a bound on the work that waits for them."""

    def __init__(self, name: str, threads: int, most_jobs: int, most_seconds: float) -> None:
        self.pool = ThreadPoolExecutor(threads, name, _give_way)
        self.most_jobs, self.most_seconds = most_jobs, most_seconds
        self.costs: list[Cost] = []

    @property
    def is_full(self) -> bool:
        seconds = sum(cost.seconds for cost in self.costs)
        return len(self.costs) >= self.most_jobs or seconds > self.most_seconds


def _give_way() -> None:
    """On Linux priority belongs to a thread, and the engine's own threads inherit it."""
    if sys.platform == "linux":
        os.nice(10)


class Queues:
    """Used only from the event loop."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._medium = _Queue("medium", 2, 32 * config.max_queue, config.max_queue * MEDIUM_SECONDS)
        self._heavy = _Queue("heavy", 1, config.max_queue, config.max_work_seconds)
        # Threads of its own, so that a store which hangs does not hold up the pages.
        self._waiting = ThreadPoolExecutor(32, "store")
        self._jobs: dict[_Job, str] = {}

    async def run(self, request: Request, cost: Cost, work: Callable[[], Result]) -> Result:
        """The request's body, if it has one, must have been read."""
        cost.require_within(self._config)
        if cost.is_light:
            with running(threads=1):
                return work()
        queue = self._medium if cost.seconds < MEDIUM_SECONDS else self._heavy
        if queue.is_full:
            raise ApiError(503, "The server is busy with other large jobs. Try again in a moment.")
        job = _Job()

        def watched() -> Result:
            with running(on_progress=job.report):
                job.report(0.0)
                return work()

        async def watch_client() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            result.cancel()

        queue.costs.append(cost)
        self._jobs[job] = request_name(request)
        result = asyncio.wrap_future(queue.pool.submit(watched))
        watcher = asyncio.create_task(watch_client())
        try:
            await asyncio.wait([result])
            if result.cancelled():
                raise ApiError(499, "The client has gone.")
            return result.result()
        finally:
            job.abandoned = True
            watcher.cancel()
            queue.costs.remove(cost)
            del self._jobs[job]

    async def wait_for(self, call: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._waiting.submit(call))

    def progress(self, name: str) -> float | None:
        """How far the request of that name has come, if it is running on this server."""
        return next(
            (job.fraction for job, its_name in self._jobs.items() if its_name == name), None
        )

    def abandon_all(self) -> None:
        for job in self._jobs:
            job.abandoned = True


def request_name(request: Request) -> str:
    """The path after /api/v1/, with the query."""
    path, query = request.scope["path"].partition("/api/v1/")[2], request.scope["query_string"]
    return f"{path}?{query.decode('latin-1')}" if query else str(path)
