"""Whether the Why view keeps up with a drag: from a move of the pointer until all is redrawn."""

from collections.abc import Iterator
from statistics import median

from benchmarks.browser import SETTLED, chromium_page
from benchmarks.harness import Result, serving

DATASETS = ("robot", "xor", "sine", "penguins", "breast-cancer")
QUESTIONS = ("features", "rows", "change", "response")

_TIME_STEPS = """async (steps) => {
  const area = document.querySelector(".view-why .map-area");
  const box = area.getBoundingClientRect();
  const page = document.documentElement;
  const times = [];
  for (let step = 0; step < steps; step++) {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const settled = new Promise((done) => {
      const observer = new MutationObserver(() => {
        if ("settled" in page.dataset) done(observer.disconnect());
      });
      observer.observe(page, { attributeFilter: ["data-settled"] });
    });
    const clientX = box.left + box.width * (0.5 + 0.4 * Math.cos(step));
    const clientY = box.top + box.height * (0.5 + 0.4 * Math.sin(step));
    const start = performance.now();
    const move = { clientX, clientY, pointerId: 1, buttons: 1 };
    area.dispatchEvent(new PointerEvent("pointermove", move));
    await settled;
    document.body.offsetHeight;
    times.push(performance.now() - start);
  }
  return times;
}"""


def run() -> Iterator[Result]:
    with serving() as server, chromium_page() as page:
        for dataset in DATASETS:
            for question in QUESTIONS:
                page.goto(f"{server.url}/?dataset={dataset}&view=why&why={question}")
                page.wait_for_selector(SETTLED)
                page.locator(".view-why .map-area").first.hover()
                page.mouse.down()
                times = page.evaluate(_TIME_STEPS, 30)
                page.mouse.up()
                work, note = (
                    f"a drag's step in Why, {dataset}, {question}",
                    f"slowest {max(times):.0f}",
                )
                yield Result(work, median(times), "felt as instant", 100, 1, note=note)
