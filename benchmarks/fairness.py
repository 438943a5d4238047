"""What one user's very large job does to another's small ones."""

import asyncio
from collections.abc import Iterator

import aiohttp

from benchmarks import tables
from benchmarks.harness import Result, Server, serving, upload
from benchmarks.traffic import Traffic, visit

ROBOT = "/api/v1/frame?part=map&part=verdict&part=thumbnails&part=tree&part=path&seed={}"
N_MOVES = 300


async def _robot(server: Server, first_seed: int) -> Traffic:
    traffic = Traffic()
    moves = ([ROBOT.format(first_seed + move)] for move in range(N_MOVES))
    await visit(server, moves, 0.05, 0.5, traffic)
    return traffic


async def _train_on(server: Server, dataset: str) -> None:
    async with aiohttp.ClientSession(server.url, raise_for_status=True) as session:
        for seed in range(50):
            await session.get(f"/api/v1/frame?dataset={dataset}&part=map&seed={seed}")


async def _compare(server: Server, dataset: str) -> tuple[Traffic, Traffic]:
    idle = await _robot(server, 0)
    heavy = asyncio.create_task(_train_on(server, dataset))
    busy = await _robot(server, N_MOVES)
    assert heavy.cancel(), heavy.exception()
    return idle, busy


def run() -> Iterator[Result]:
    with serving() as server:
        dataset = upload(server, *tables.classes(200_000, 10), test_share="0")
        idle, busy = asyncio.run(_compare(server, dataset))
    work = "robot while another user trains on 200,000 rows: p95"
    yield Result(work, busy.p95, "idle server", idle.p95, 1 / 3, note=f"{busy.errors} errors")
