"""Each view from click to drawn, beside the part of that which is its requests."""

import time
from collections.abc import Iterator

from benchmarks import tables
from benchmarks.browser import SETTLED, chromium_page
from benchmarks.harness import Result, serving, upload

VIEWS = ("Splits", "Sample", "Accuracy", "Variance", "Importance", "Rounds", "Compare")

_REQUEST_TIME = """() => {
  const fetched = performance.getEntriesByType("resource");
  const asked = fetched.filter(({ name }) => name.includes("/api/"));
  performance.clearResourceTimings();
  const ends = asked.map(({ responseEnd }) => responseEnd);
  return asked.length && Math.max(...ends) - Math.min(...asked.map(({ startTime }) => startTime));
}"""


def run() -> Iterator[Result]:
    X, y = tables.classes(30_000, 25, 6)
    X[:, :5] = X[:, :5].round()
    X[::7, 3:9] = float("nan")
    with serving() as server, chromium_page() as page:
        datasets = {"xor": "xor", "30,000 x 25, 6 classes, gaps": upload(server, X, y)}
        for name, dataset in datasets.items():
            for view in VIEWS:
                method = "gradient_boosting" if view == "Rounds" else "forest"
                page.goto(f"{server.url}/?dataset={dataset}&method={method}")
                page.wait_for_selector(SETTLED, timeout=120_000)
                page.evaluate(_REQUEST_TIME)
                started = time.perf_counter()
                page.get_by_role("tab", name=view).dispatch_event("click")
                page.wait_for_selector(SETTLED, timeout=120_000)
                elapsed = 1000 * (time.perf_counter() - started)
                if requests := page.evaluate(_REQUEST_TIME):
                    yield Result(f"open {view}, {name}", elapsed, "its HTTP part", requests)
