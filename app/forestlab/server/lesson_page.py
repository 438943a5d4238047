"""The guided lesson. Its words are in templates/learn."""

import asyncio

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import HTMLResponse

from forestlab.api.base.host import Cost
from forestlab.server import pages
from forestlab.teaching.lesson_facts import measure_facts
from forestlab.teaching.lesson_outline import CHAPTERS, WIDGETS

router = APIRouter(include_in_schema=False)

MEASURING = Cost(0.9)


def install(app: FastAPI) -> None:
    app.state.lesson_facts, app.state.lesson_lock = None, asyncio.Lock()
    app.include_router(router)


@router.api_route("/learn", methods=["GET", "HEAD"])
async def lesson(request: Request) -> HTMLResponse:
    state = request.app.state
    # A class that arrives all at once waits for one measurement.
    async with state.lesson_lock:
        if state.lesson_facts is None:
            state.lesson_facts = await state.host.jobs.run(request, MEASURING, measure_facts)
    context = {"chapters": CHAPTERS, "widgets": WIDGETS, "facts": state.lesson_facts}
    return await asyncio.to_thread(pages.render, request, "learn.html", **context)
