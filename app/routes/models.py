"""Uploading a model file, and deleting it."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool

from app.config import Config
from app.replies import PRIVATE, render
from app.schemas.common import Problem
from app.schemas.datasets import describe_dataset
from app.schemas.uploads import UploadReply
from app.source import model_source
from app.tables.limits import check_bytes
from app.uploads.guards import DeleteToken, GuardedRoute
from app.uploads.models import read_upload
from app.uploads.store import Store
from app.work import Cost, Workers
from forest_core.errors import ForestError

router = APIRouter(tags=["Uploads"], route_class=GuardedRoute)


@router.post(
    "/models",
    status_code=201,
    response_model=UploadReply,
    responses={507: {"model": Problem, "description": "The server's quota is full."}},
)
async def upload_model(
    request: Request,
    file: Annotated[UploadFile, File(description="From `Model.save` or from GET /model.")],
) -> Response:
    """Store a model file. `model=ID` then replaces the dataset and settings on every route.

    Anyone who has the `id` can read the model and its rows. Pickles are never loaded.
    """
    config: Config = request.app.state.config
    workers: Workers = request.app.state.workers
    store: Store = request.app.state.store
    if stray := [name for name in await request.form() if name != "file"]:
        raise ForestError(f"{stray[0]!r:.60} is not a field here. Allowed: file.", stray[0])
    payload = await file.read()
    check_bytes(len(payload), config)
    # The estimate only picks a queue: it is the limits on size that refuse an upload.
    cost = Cost(min(0.1 + 2e-7 * len(payload), config.max_work_seconds))
    model = await workers.run(request, cost, lambda: read_upload(payload, config))

    def keep() -> Response:
        receipt = store.put("models", payload)
        described = vars(describe_dataset(model_source(model, receipt.id)))
        body = UploadReply(**described, delete_token=receipt.delete_token)
        return render(request, body, PRIVATE, 201)

    return await run_in_threadpool(keep)


@router.delete("/models/{id}", status_code=204)
def delete_model(
    request: Request,
    id: str,
    x_delete_token: DeleteToken,
) -> None:
    """Delete a model and its rows for good, on every server."""
    request.app.state.store.delete("models", id, x_delete_token)
