"""Bounded request loops against a server on loopback."""

import asyncio
import itertools
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.harness import Server


@dataclass
class Traffic:
    milliseconds: list[float] = field(default_factory=list)
    errors: int = 0

    @property
    def p95(self) -> float:
        return float(np.percentile(self.milliseconds, 95))


async def visit(
    server: Server, moves: Iterable[list[str]], period: float, delay: float, traffic: Traffic
) -> None:
    """One user on one connection, who starts a move's requests every `period` seconds.

    A move that starts late, because the last one was slow, is charged for the wait.
    """
    await asyncio.sleep(delay)
    due = time.perf_counter()
    address = urlsplit(server.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=2**20)
    with closing(writer):
        for links in moves:
            late = max(0.0, time.perf_counter() - due) if period else 0.0
            await asyncio.sleep(max(0.0, due - time.perf_counter()))
            started = time.perf_counter()
            for link in links:
                traffic.errors += not await _succeeds(link, reader, writer)
            traffic.milliseconds.append(1000 * (time.perf_counter() - started + late))
            due += period


async def _succeeds(link: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bool:
    """A bare GET. A client library would use a good part of the cores that are being measured."""
    writer.write(f"GET {link} HTTP/1.1\r\nHost: lab\r\nAccept-Encoding: gzip\r\n\r\n".encode())
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
    return head.startswith(b"http/1.1 200")


def flood(server: Server, link: Callable[[int], str], seconds: float, users: int = 16) -> Traffic:
    """Distinct requests, as fast as the server answers them, for a fixed time."""
    traffic, numbers, deadline = Traffic(), itertools.count(), time.monotonic() + seconds

    def moves() -> Iterable[list[str]]:
        while time.monotonic() < deadline:
            yield [link(next(numbers))]

    async def all_users() -> None:
        await asyncio.gather(*(visit(server, moves(), 0, 0, traffic) for _ in range(users)))

    asyncio.run(all_users())
    return traffic


def memory_mb(server: Server) -> float:
    process = psutil.Process(server.pid)
    return float(sum(each.memory_info().rss for each in [process, *process.children()]) / 2**20)
