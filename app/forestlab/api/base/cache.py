"""Datasets and models kept in memory. All can be made again from a link, so none can be stale."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from forest_core.model import Model
from forest_core.settings import Settings
from forest_core.threads import report_progress
from forest_core.training import fit
from forestlab.api.base.source import Source

# Counting each entry as at least this share of the cache bounds their number too, so that a
# stream of small models does not take the memory that is meant for one large model.
MOST_ENTRIES = 640


class _Entry(NamedTuple):
    item: Source | Model
    size: int


class Cache:
    """Least recently used goes first. Safe to use from any thread."""

    def __init__(self, max_bytes: int) -> None:
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(max_bytes, lambda entry: entry.size)
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
        self.trees_grown = 0

    def source(self, key: Hashable) -> Source | None:
        item = self._get(key)
        return item if isinstance(item, Source) else None

    def load_source(self, key: Hashable, load: Callable[[], Source]) -> Source:
        if (source := self.source(key)) is None:
            source = load()
            self._put(key, source, source.nbytes)
        return source

    def held(self, source: Source, settings: Settings) -> Model | None:
        """The model with these settings but for its number of trees, if there is one."""
        item = self._get(_model_key(source, settings))
        return item if isinstance(item, Model) else None

    def trees_held(self, source: Source, settings: Settings) -> int:
        held = self.held(source, settings)
        return held.settings.n_trees if held else 0

    def model(self, source: Source, settings: Settings) -> Model:
        """Fewer trees are served as the first of more, and a forest grows only those it lacks.

        Requests for one model take turns, so that it is trained once. The event loop never waits
        for a turn, so a quick model is not held up by a slow relative.
        """
        key = _model_key(source, settings)
        if on_event_loop() or self.trees_held(source, settings) >= settings.n_trees:
            return self._train(key, source, settings)
        with self._lock:
            turn = self._turns.setdefault(key, threading.Semaphore())
        while not turn.acquire(timeout=0.05):
            report_progress(0.0)
        try:
            return self._train(key, source, settings)
        finally:
            turn.release()

    def _train(self, key: Hashable, source: Source, settings: Settings) -> Model:
        model = self.held(source, settings)
        if model is None or model.settings.n_trees < settings.n_trees:
            kept = model if settings.method == "forest" else None
            model = fit(source.train, settings, kept)
            prepare(model)
            self.trees_grown += model.n_trees - (kept.n_trees if kept else 0)
            if self.trees_held(source, settings) < settings.n_trees:
                self._put(key, model, _model_size(model, source))
        return model.first(settings.n_trees).with_voting(settings.voting)

    def _get(self, key: Hashable) -> Source | Model | None:
        with self._lock:
            entry = self._entries.get(key)
        return entry.item if entry else None

    def _put(self, key: Hashable, item: Source | Model, size: int) -> None:
        capacity = int(self._entries.maxsize)
        if size <= capacity:
            with self._lock:
                self._entries[key] = _Entry(item, max(size, capacity // MOST_ENTRIES))


def on_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def prepare(model: Model) -> None:
    """Derive now, with the heavy work, what a later light request would have to."""
    _ = model.terms, model.trees.depths, model.trees.first_share


def _model_key(source: Source, settings: Settings) -> Hashable:
    """Everything that decides how a tree grows."""
    return source.key, replace(settings, n_trees=0, voting="hard")


def _model_size(model: Model, source: Source) -> int:
    """A model keeps its rows alive even after their own entry has gone."""
    derived = (*model.terms, model.trees.first_share)
    own = sum(array.nbytes for array in derived if array is not model.trees.nodes.value)
    return model.trees.nbytes + own + source.nbytes
