"""Uploading a table, previewing how it will be read, and deleting it."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Form, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.config import Config
from app.lab import open_source
from app.replies import PRIVATE, render
from app.schemas.common import Problem
from app.schemas.datasets import describe_dataset
from app.schemas.uploads import Limits, Preview, UploadForm, UploadReply
from app.tables.limits import most_cells
from app.tables.workbook import is_workbook
from app.uploads.guards import DeleteToken, GuardedRoute
from app.uploads.store import Store
from app.work import Cost, Workers
from forest_core.dataset import MAX_CATEGORIES
from forest_core.errors import ForestError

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
    store: Store = request.app.state.store
    payload = await _read(request, form, _make_payload)
    receipt = await run_in_threadpool(store.put, "datasets", payload)
    del payload
    try:
        source = await open_source(request, {"dataset": receipt.id})

        def reply() -> Response:
            described = vars(describe_dataset(source))
            body = UploadReply(**described, delete_token=receipt.delete_token)
            return render(request, body, PRIVATE, 201)

        return await run_in_threadpool(reply)
    except Exception:
        # With no reply nobody has the token, so the upload could never be deleted.
        await run_in_threadpool(store.delete, "datasets", *receipt)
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
    request.app.state.store.delete("datasets", id, x_delete_token)


@router.get("/limits")
async def get_limits(request: Request) -> Limits:
    """Whether this server takes uploads, and how large they may be."""
    config: Config = request.app.state.config
    stated = config.model_dump(include=set(Limits.model_fields))
    return Limits(**stated, max_cells=most_cells(config), max_categories=MAX_CATEGORIES)


async def _read(
    request: Request, form: UploadForm, read: Callable[[UploadForm, Config], Result]
) -> Result:
    config: Config = request.app.state.config
    workers: Workers = request.app.state.workers
    for name, count in Counter(name for name, _ in (await request.form()).multi_items()).items():
        if count > 1 and not isinstance(getattr(form, name), list):
            raise ForestError(f"{name} is given more than once.", name)
    seconds_per_byte = 4e-7 if is_workbook(await form.file.read(8)) else 4e-8
    await form.file.seek(0)
    # The estimate only picks a queue: it is the limits on size that refuse an upload.
    seconds = min(0.1 + seconds_per_byte * (form.file.size or 0), config.max_work_seconds)
    return await workers.run(request, Cost(seconds), lambda: read(form, config))


# Arrow takes time and memory to load, so it waits for the first file, on a worker's thread.
def _make_payload(form: UploadForm, config: Config) -> bytes:
    from app.uploads.intake import make_payload

    return make_payload(form, config)


def _make_preview(form: UploadForm, config: Config) -> Preview:
    from app.uploads.intake import make_preview

    return make_preview(form, config)
