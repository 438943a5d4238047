"""Uploading a table, previewing how it will be read, and deleting it."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Form, Request, Response

from forest_core.data.dataset import MAX_CATEGORIES
from forest_core.errors import ForestError
from forestlab.api.base.fields import Problem
from forestlab.api.base.host import Cost, host_of
from forestlab.api.base.model_request import open_source
from forestlab.api.base.replies import PRIVATE, render
from forestlab.api.base.upload_guards import DeleteToken, GuardedRoute
from forestlab.api.schemas.datasets import describe_dataset
from forestlab.api.schemas.uploads import LimitsReply, Preview, UploadForm, UploadReply
from forestlab.limits import Limits
from forestlab.tables.limits import most_cells
from forestlab.tables.workbook import is_workbook

router = APIRouter(tags=["Uploads"], route_class=GuardedRoute)

Result = TypeVar("Result")
MultipartForm = Annotated[UploadForm, Form(media_type="multipart/form-data")]


@router.post(
    "/datasets",
    status_code=201,
    response_model=UploadReply,
    responses={507: {"model": Problem, "description": "The server's quota is full."}},
)
async def upload_dataset(request: Request, form: MultipartForm) -> Response:
    """Store a table as a dataset. Anyone who has its `id` can read it.

    `notes` says what was guessed, skipped or left out.
    """
    store = host_of(request).store
    payload = await _read(request, form, _make_payload)
    receipt = await host_of(request).jobs.wait_for(lambda: store.put("datasets", payload))
    try:
        source = await open_source(request, {"dataset": receipt.id})

        def reply() -> Response:
            described = vars(describe_dataset(source))
            body = UploadReply(**described, delete_token=receipt.delete_token)
            return render(request, body, PRIVATE, 201)

        return await host_of(request).jobs.wait_for(reply)
    except Exception:
        # With no reply nobody has the token, so the upload could never be deleted.
        await host_of(request).jobs.wait_for(lambda: store.delete("datasets", *receipt))
        raise


@router.post("/datasets/preview", response_model=Preview)
async def preview_dataset(request: Request, form: MultipartForm) -> Response:
    """How a table would be read with these choices. Nothing is stored.

    If it can be read but not used, the reply is still 200, and `problem` says why.
    """
    return render(request, await _read(request, form, _make_preview), PRIVATE)


@router.delete("/datasets/{id}", status_code=204)
def delete_dataset(
    request: Request,
    id: str,
    x_delete_token: DeleteToken,
) -> None:
    """Delete an upload for good, on every server."""
    host_of(request).store.delete("datasets", id, x_delete_token)


@router.get("/limits")
async def get_limits(request: Request) -> LimitsReply:
    """Whether this server takes uploads, and how large they may be."""
    config = host_of(request).limits
    stated = config.model_dump(include=set(LimitsReply.model_fields))
    return LimitsReply(**stated, max_cells=most_cells(config), max_categories=MAX_CATEGORIES)


async def _read(
    request: Request, form: UploadForm, read: Callable[[UploadForm, Limits], Result]
) -> Result:
    config = host_of(request).limits
    workers = host_of(request).jobs
    for name, count in Counter(name for name, _ in (await request.form()).multi_items()).items():
        if count > 1 and not isinstance(getattr(form, name), list):
            raise ForestError(f"{name} is given more than once.", name)
    seconds_per_byte = 4e-7 if is_workbook(await form.file.read(8)) else 4e-8
    await form.file.seek(0)
    # The estimate only picks a queue: it is the limits on size that refuse an upload.
    seconds = min(0.1 + seconds_per_byte * (form.file.size or 0), config.max_work_seconds)
    return await workers.run(request, Cost(seconds), lambda: read(form, config))


# Arrow takes time and memory to load, so it waits for the first file, on a worker's thread.
def _make_payload(form: UploadForm, config: Limits) -> bytes:
    from forestlab.api.base.intake import make_payload

    return make_payload(form, config)


def _make_preview(form: UploadForm, config: Limits) -> Preview:
    from forestlab.api.base.intake import make_preview

    return make_preview(form, config)
