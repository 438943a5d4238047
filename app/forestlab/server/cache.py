"""The cache, shared between the event loop and the queues' threads."""

import asyncio
import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary

from forest_core.model import Model
from forest_core.settings import Settings
from forest_core.threads import report_progress
from forestlab.api.base.cache import Cache, model_key
from forestlab.api.base.source import Source


class SharedCache(Cache):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(max_bytes)
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()

    def model(self, source: Source, settings: Settings) -> Model:
        """Requests for one model take turns, so that it is trained once.

        The event loop never waits for a turn, so a quick model is not held up by a slow relative.
        """
        if on_event_loop() or self.trees_held(source, settings) >= settings.n_trees:
            return super().model(source, settings)
        with self._lock:
            turn = self._turns.setdefault(model_key(source, settings), threading.Semaphore())
        while not turn.acquire(timeout=0.05):
            # This raises if the client has gone.
            report_progress(0.0)
        try:
            return super().model(source, settings)
        finally:
            turn.release()

    def _get(self, key: Hashable) -> Source | Model | None:
        with self._lock:
            return super()._get(key)

    def _put(self, key: Hashable, item: Source | Model, size: int) -> None:
        with self._lock:
            super()._put(key, item, size)


def on_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
