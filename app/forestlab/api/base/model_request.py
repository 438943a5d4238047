"""A request's dataset and settings, resolved. Every model route starts with `open_lab`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from fastapi import Request, Response

from forest_core import cost
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.examples import EXAMPLES
from forest_core.kernels.painter import Grid
from forest_core.maps import make_grid
from forest_core.model import Model
from forest_core.settings import Settings
from forestlab.api.base.cache import Cache, prepare
from forestlab.api.base.host import Cost, host_of
from forestlab.api.base.link_settings import (
    DATA_SETTINGS,
    RECIPE_SETTINGS,
    StrictQuery,
    given_settings,
)
from forestlab.api.base.queries import MapQuery, PointQuery, parse_point
from forestlab.api.base.replies import caching_headers, is_unchanged, render
from forestlab.api.base.source import (
    Source,
    altered,
    builtin_source,
    check_data_settings,
    require_rows,
    stored_source,
)
from forestlab.api.base.store import Kind, not_found

# The size of an upload is not known until it has been read.
LOADING = Cost(0.5)


@dataclass(frozen=True)
class Lab:
    request: Request
    source: Source
    settings: Settings

    @property
    def data(self) -> Dataset:
        """The training rows."""
        return self.source.train

    @cached_property
    def echo(self) -> dict[str, Any]:
        """The resolved settings, for a reply."""
        if self.source.imported:
            return {**self.source.settings, "n_trees": self.settings.n_trees}
        return {**self.source.settings, **self.settings.in_force(self.data)}

    def variant(self, **given: Any) -> "Lab":
        """The same rows with the dataset's default settings, except for those given."""
        return Lab(self.request, self.source, self.source.example.settings(self.data, given))

    def model(self) -> Model:
        """Trains if it must, so call it only inside the work given to `answer`."""
        if self.source.imported:
            return self.source.imported.first(self.settings.n_trees)
        require_rows(self.data)
        return self._cache.model(self.source, self.settings)

    def training_cost(self) -> Cost:
        """What `model` would take now."""
        held = self._cache.trees_held(self.source, self.settings)
        if self.source.imported or held >= self.settings.n_trees:
            return Cost()
        kept = held if self.settings.method == "forest" else 0
        rest = replace(self.settings, n_trees=self.settings.n_trees - kept)
        return Cost(
            cost.training_seconds(self.data, rest),
            1.5 * cost.model_bytes(self.data, self.settings),
            "n_trees, max_depth or max_features, or raise min_samples_leaf",
        )

    def walking_cost(self, n_rows: int) -> Cost:
        """By the trees' real depths once they are known, since a few can be very deep."""
        if held := self.source.imported or self._cache.held(self.source, self.settings):
            return Cost(held.walking_seconds(n_rows, self.settings))
        return Cost(cost.walking_seconds(self.data, self.settings, n_rows))

    def map_cost(self, grid: Grid, n_planes: int | None = None) -> Cost:
        """Painting every tree, and handling each cell of each plane a few times."""
        cells = len(grid.x) * len(grid.y) * (n_planes or self.data.n_classes or 1)
        nodes = cost.model_bytes(self.data, self.settings) / cost.NODE_BYTES
        return Cost(1e-8 * (cells + nodes), 40 * cells, "resolution")

    def point(self, query: PointQuery) -> Floats:
        """The query point, coded."""
        if query.point is None:
            return self.source.point
        return parse_point(self.data.features, query.point)

    def grid(self, query: MapQuery, resolution: int | None = None) -> Grid:
        usual_x, usual_y = self.source.example.axes
        x_feature, y_feature = query.x_feature, query.y_feature
        if x_feature is None:
            x_feature = usual_y if y_feature == usual_x and self.data.n_features > 1 else usual_x
        if y_feature is None and self.data.n_features > 1:
            y_feature = usual_x if x_feature == usual_y else usual_y
        ranges = dict(enumerate(self.source.ranges))
        return make_grid(
            self.data, resolution or query.resolution, x_feature, y_feature, self.point(query),
            ranges.get(x_feature), None if y_feature is None else ranges.get(y_feature),
        )  # fmt: skip

    async def answer(
        self, build: Callable[[], Any], extra: Cost | None = None, trains: bool = True
    ) -> Response:
        """Reply with what `build` gives. `extra` is its cost beyond training this lab's model."""
        total = (self.training_cost() if trains else Cost()) + (extra or Cost())
        return await answer(self.request, build, total, self.source.uploaded)

    @property
    def _cache(self) -> Cache:
        return host_of(self.request).cache


async def answer(
    request: Request, build: Callable[[], Any], cost: Cost, private: bool = False
) -> Response:
    """Reply with what `build` gives, unless the client has it. No cache may keep a private one."""
    headers = caching_headers(request, private)
    if is_unchanged(request, headers):
        return Response(status_code=304, headers=headers)
    workers = host_of(request).jobs
    return await workers.run(request, cost, lambda: render(request, build(), headers))


async def open_lab(request: Request, query: StrictQuery) -> Lab:
    given = given_settings(query)
    source = await open_source(request, given)
    chosen = {name: value for name, value in given.items() if name not in DATA_SETTINGS}
    if source.imported:
        n_trees = chosen.get("n_trees", source.imported.settings.n_trees)
        return Lab(request, source, source.imported.first(n_trees).settings)
    return Lab(request, source, source.example.settings(source.train, chosen))


async def open_source(request: Request, given: Mapping[str, Any]) -> Source:
    """The rows named by the data settings in `given`."""
    given = given if "model" in given else {"dataset": "robot", **given}
    check_data_settings(given)
    if "model" in given:
        return await _open_upload(request, "models", given["model"])
    if given["dataset"] in EXAMPLES:
        key = repr([given.get(name) for name in ("dataset", *RECIPE_SETTINGS)])
        size = Cost(2e-6 * given.get("n_rows", 0))
        source = await _load(request, key, size, partial(builtin_source, given))
    else:
        source = await _open_upload(request, "datasets", given["dataset"])
    if not (given.get("edits") or given.get("add_column")):
        return source
    key = repr([source.key, given.get("edits"), given.get("add_column")])
    size = Cost(3e-7 * source.train.X.size, 2 * source.nbytes, "add_column")
    return await _load(request, key, size, partial(altered, source, given))


async def _open_upload(request: Request, kind: Kind, id: str) -> Source:
    # The store is asked every time, so that a deletion on any server holds on this one.
    store = host_of(request).store
    if not await host_of(request).jobs.wait_for(lambda: store.exists(kind, id)):
        raise not_found(kind)
    return await _load(request, f"{kind}/{id}", LOADING, partial(stored_source, store, kind, id))


async def _load(request: Request, key: str, cost: Cost, load: Callable[[], Source]) -> Source:
    cache = host_of(request).cache
    workers = host_of(request).jobs

    def prepared() -> Source:
        source = load()
        # Sort the columns now, where the cost was counted, and not later on the event loop.
        _ = source.ranges, source.point, source.train.has_missing
        if source.imported:
            prepare(source.imported)
        return source

    found = cache.source(key)
    return found or await workers.run(request, cost, partial(cache.load_source, key, prepared))
