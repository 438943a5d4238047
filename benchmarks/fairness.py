"""What one user's very large job does to another's small ones."""

import asyncio
from collections.abc import Iterator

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


async def _compare(server: Server, dataset: str) -> tuple[Traffic, Traffic]:
    idle, large = await _robot(server, 0), Traffic()
    forests = ([f"/api/v1/frame?dataset={dataset}&part=map&seed={seed}"] for seed in range(50))
    training = asyncio.create_task(visit(server, forests, 0, 0, large))
    busy = await _robot(server, N_MOVES)
    assert training.cancel(), "the large jobs ended early"
    assert not large.errors
    return idle, busy


def run() -> Iterator[Result]:
    with serving() as server:
        dataset = upload(server, *tables.classes(200_000, 10), test_share="0")
        idle, busy = asyncio.run(_compare(server, dataset))
    work = "robot while another user trains on 200,000 rows: p95"
    yield Result(work, busy.p95, "idle server", idle.p95, 1 / 3, note=f"{busy.errors} errors")
