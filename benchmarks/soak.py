"""Memory over ten minutes of distinct seeds, none of which can be answered from the cache."""

from collections.abc import Iterator

from benchmarks.harness import Result, serving
from benchmarks.traffic import flood, memory_mb

LINK = "/api/v1/frame?dataset=xor&part=map&part=verdict&part=thumbnails&part=tree&part=path&seed="


def run() -> Iterator[Result]:
    by_minute, requests, errors = [], 0, 0
    with serving() as server:
        for minute in range(10):
            traffic = flood(server, f"{LINK}{minute + 1}{{:07}}".format, 60, users=4)
            by_minute.append(memory_mb(server))
            requests, errors = requests + len(traffic.milliseconds), errors + traffic.errors
    note = f"{requests:,} requests, {errors} errors"
    yield Result(
        "memory after 10 minutes", by_minute[-1], "after 1", by_minute[0], 0.95, "MB", note
    )
