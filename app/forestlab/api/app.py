"""The JSON API as an ASGI app, the same on any host."""

import importlib
import pkgutil

from fastapi import Depends, FastAPI
from starlette.types import Lifespan

from forestlab import api
from forestlab.api.base import error_replies
from forestlab.api.base.host import Host
from forestlab.api.base.strict_route import refuse_stray_parameters

DESCRIPTION = """Real, seeded forests as JSON. A model is a pure function of its dataset, settings
and seed, so the same link always gives the same trees.

A setting left out takes the dataset's default, and each reply echoes the settings in force. Trees
and rows are numbered from 1; features, classes and nodes are list positions from 0."""


def create_api(host: Host, lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    app = FastAPI(
        title="Forest Lab",
        version="1",
        description=DESCRIPTION,
        openapi_url=None,
        servers=[{"url": "."}],
        openapi_tags=[{"name": name} for name in ("Predictions", "Trees", "Datasets")],
        redirect_slashes=False,
        lifespan=lifespan,
    )
    app.state.host = host
    for module in pkgutil.iter_modules(api.__path__, "forestlab.api."):
        if router := getattr(importlib.import_module(module.name), "router", None):
            app.include_router(
                router,
                prefix="/api/v1",
                dependencies=[Depends(refuse_stray_parameters)],
                responses=error_replies.PROBLEM_REPLIES,
            )
    error_replies.install(app)
    return app
