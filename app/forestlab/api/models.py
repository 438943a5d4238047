"""Uploading a model file, and deleting it."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile

from forest_core.errors import ForestError
from forestlab.api.base.fields import Problem
from forestlab.api.base.host import Cost, host_of
from forestlab.api.base.model_upload import read_upload
from forestlab.api.base.replies import PRIVATE, render
from forestlab.api.base.source import model_source
from forestlab.api.base.upload_guards import DeleteToken, GuardedRoute
from forestlab.api.schemas.datasets import describe_dataset
from forestlab.api.schemas.uploads import UploadReply
from forestlab.tables.limits import check_bytes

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
    config = host_of(request).limits
    workers = host_of(request).jobs
    store = host_of(request).store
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

    return await host_of(request).jobs.wait_for(keep)


@router.delete("/models/{id}", status_code=204)
def delete_model(
    request: Request,
    id: str,
    x_delete_token: DeleteToken,
) -> None:
    """Delete a model and its rows for good, on every server."""
    host_of(request).store.delete("models", id, x_delete_token)
