"""A lecture hall, and peak throughput. Client and servers share the machine's cores."""

import asyncio
import itertools
import random
import re
import time
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from benchmarks.browser import SETTLED, chromium_page
from benchmarks.harness import THREADS, Result, Server, serving
from benchmarks.traffic import Traffic, flood, memory_mb, visit

STUDENTS = 300
MOVES_EACH = 40
# Connections are not dealt out evenly, and a spare worker keeps one from getting too many.
WORKERS = THREADS + 1
# Each lap starts with a new seed, so no lap is answered from the cache of an earlier one.
LAP = (
    ("Seed", 2),
    ("Trees", 30),
    ("x1", -1),
    ("Trees", 200),
    ("x2", 0.5),
    ("Trees", 100),
    ("Candidate features", 2),
    ("x1", 1.5),
    ("Depth", 5),
    ("x2", -2),
)


def record_lap(server: Server) -> list[list[str]]:
    """The requests that the real page makes for each move."""
    moves: list[list[str]] = []
    with chromium_page() as page:
        page.goto(f"{server.url}/?dataset=xor")
        page.wait_for_selector(SETTLED)
        page.on("request", lambda request: moves[-1].append(request.url))
        for label, value in LAP:
            moves.append([])
            page.get_by_label(label, exact=True).fill(str(value))
            page.keyboard.press("Enter")
            page.wait_for_timeout(300)
            page.wait_for_selector(SETTLED)
    # The browser also asks its own cache for the page's icon.
    moves = [[url for url in move if "/api/" in url] for move in moves]
    assert all(moves), "a move made no request"
    return [["{0.path}?{0.query}".format(urlsplit(url)) for url in move] for move in moves]


def _student(lap: list[list[str]], number: int, n_moves: int) -> Iterator[list[str]]:
    laps = (
        [re.sub(r"\bseed=\d+", f"seed={1000 * number + turn}", link) for link in move]
        for turn in itertools.count()
        for move in lap
    )
    return itertools.islice(laps, number % len(lap), number % len(lap) + n_moves)


async def _hall(server: Server, lap: list[list[str]]) -> tuple[Traffic, Traffic]:
    alone, together, arrival = Traffic(), Traffic(), random.Random(0)
    await visit(server, _student(lap, STUDENTS, MOVES_EACH), 1, 0, alone)
    await asyncio.gather(
        *(
            visit(server, _student(lap, number, MOVES_EACH), 1, arrival.uniform(0, 5), together)
            for number in range(STUDENTS)
        )
    )
    return alone, together


def _ms_per_request(server: Server, link: Callable[[int], str]) -> float:
    flood(server, lambda number: link(10**6 + number), 2)
    started = time.perf_counter()
    traffic = flood(server, link, 8)
    assert not traffic.errors
    return 1000 * (time.perf_counter() - started) / len(traffic.milliseconds)


def run() -> Iterator[Result]:
    with serving() as server:
        yield Result("idle server", memory_mb(server), "limit", 300, 1, "MB")
        yield Result("start until healthy", server.start_seconds, "aim", 2, None, "s")
    with serving(workers=WORKERS) as server:
        alone, together = asyncio.run(_hall(server, record_lap(server)))
        note = f"{len(together.milliseconds):,} moves, {together.errors} errors"
        work = f"{STUDENTS} students, a move a second each: p95"
        yield Result(work, together.p95, "one student alone", alone.p95, 1 / 5, note=note)
        ours = _ms_per_request(
            server, "/api/v1/vote-map?dataset=xor&encoding=packed&seed={}".format
        )
    with serving(("-m", "benchmarks.plain_server"), workers=WORKERS) as server:
        theirs = _ms_per_request(server, "/map?seed={}".format)
    note = f"{1000 / ours:,.0f} against {1000 / theirs:,.1f} requests a second"
    yield Result(
        "uncached train + map at peak", ours, "FastAPI + scikit-learn", theirs, None, note=note
    )
