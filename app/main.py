"""The app, put together."""

import gc
import importlib
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from app import api_docs, embedding, exercise_page, lesson, pages, problems, routes
from app.cache import Cache
from app.config import MEGABYTE, Config
from app.middleware import CommonHeaders
from app.routes.status import get_health
from app.routing import refuse_stray_parameters
from app.uploads.store import Store
from app.work import Workers
from forest_core.warming import warm_up

DESCRIPTION = """Real, seeded forests as JSON. A model is a pure function of its dataset, settings
and seed, so the same link always gives the same trees.

A setting left out takes the dataset's default, and each reply echoes the settings in force. Trees
and rows are numbered from 1; features, classes and nodes are list positions from 0."""


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    warm_up()
    # The compiler's objects last as long as the process, and would slow every full collection.
    gc.freeze()
    yield
    app.state.workers.abandon_all()


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    app = FastAPI(
        title="Forest Lab",
        version="1",
        description=DESCRIPTION,
        openapi_url=None,
        servers=[{"url": "."}],
        openapi_tags=[{"name": name} for name in ("Predictions", "Trees", "Datasets")],
        redirect_slashes=False,
        lifespan=_lifespan,
    )
    app.state.config = config
    app.state.store = Store(config)
    app.state.cache = Cache(int(config.cache_mb * MEGABYTE))
    app.state.workers = Workers(config)
    for module in pkgutil.iter_modules(routes.__path__, "app.routes."):
        app.include_router(
            importlib.import_module(module.name).router,
            prefix="/api/v1",
            dependencies=[Depends(refuse_stray_parameters)],
            responses=problems.PROBLEM_REPLIES,
        )
    app.add_route("/healthz", get_health)
    api_docs.install(app)
    pages.install(app)
    embedding.install(app)
    exercise_page.install(app)
    lesson.install(app)
    problems.install(app)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(CommonHeaders, config=config)
    return app
