"""The server's app: the API, with the pages and their files around it."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from forest_core.warm_up import warm_up
from forestlab.api.app import create_api
from forestlab.api.base.cache import Cache
from forestlab.api.base.host import Host
from forestlab.api.status import get_health
from forestlab.limits import MEGABYTE
from forestlab.server import api_docs, embedding, exercise_page, lesson_page, pages
from forestlab.server.config import Config
from forestlab.server.middleware import CommonHeaders
from forestlab.server.queues import Queues
from forestlab.server.store import FileStore


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    warm_up()
    # The compiler's objects last as long as the process, and would slow every full collection.
    gc.freeze()
    yield
    app.state.host.jobs.abandon_all()


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    cache = Cache(int(config.cache_mb * MEGABYTE))
    app = create_api(Host(config, cache, FileStore(config), Queues(config)), _lifespan)
    app.add_route("/healthz", get_health)
    api_docs.install(app)
    pages.install(app)
    embedding.install(app)
    exercise_page.install(app)
    lesson_page.install(app)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(CommonHeaders, config=config)
    return app
