"""What views and other pages build on, driven directly."""

import random
import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect


@pytest.fixture
def run(lab, page):
    """Runs a script on a page that has the lab's head, the given body and nothing started."""

    def run(script, body="", query=""):
        def rewrite(route):
            reply = route.fetch(url=lab.server)
            head = reply.text().split("<body>")[0]
            head = re.sub(r'<link rel="preload" as="fetch".*?>', "", head)
            head = re.sub(
                r'<script type="module" src=(.*?)></script>', r'<link id="main" href=\1>', head
            )
            route.fulfill(response=reply, body=f"{head}<body>{body}")

        page.route("**/bare?*", rewrite)
        page.goto(f"{lab.server}bare?{query}")
        load = "const load = (name) => import(new URL(name, document.getElementById('main').href));"
        return page.evaluate(f"async () => {{ {load} {script} }}")

    return run


def test_panels_mount_alone_with_controls_hidden_or_locked(lab, page, run):
    run(
        "(await load('panels/index.js')).startLab({ hidden: ['seed'], locked: ['point'] });",
        '<div data-panel="controls"></div><div data-panel="prediction"></div>',
    )
    lab.settle().set("Trees", 7)
    expect(page.locator(".sentence")).to_contain_text("of 7 trees")
    expect(page.get_by_label("Seed", exact=True)).to_have_count(0)
    expect(page.get_by_label("height (cm)", exact=True)).to_be_disabled()
    assert [asked["part"] for asked in lab.asked("frame")] == [["dataset", "verdict"], ["verdict"]]
    assert not [url for url in lab.requests if "plotly" in url]


def test_a_tool_takes_over_the_map(lab, page, run):
    run(
        """const lab = (await load("panels/index.js")).startLab();
        lab.useTool({ up: ({ point, row }) => (window.hit = [point.map(Math.round), row.id]) });""",
        '<div data-panel="map"></div>',
    )
    lab.settle()
    area = page.locator(".map-area").first
    box = area.bounding_box()
    area.click(position={"x": 0.3 * box["width"], "y": 0.3 * box["height"]})
    assert page.evaluate("hit") == [[3, 7], 4]
    assert lab.link() == {}


def test_a_subscription_follows_the_model_and_rests_while_hidden(lab, page, run):
    run(
        """const lab = (window.lab = (await load("panels/index.js")).startLab());
        const root = document.querySelector("main");
        const chart = (await load("ui/chart.js")).createChart("Draws");
        root.append(chart.element);
        lab.subscribe(root, () => lab.ask("trees/{tree}", { tree: 1 }), ({ oob_ids: y }) =>
          chart.draw(() => ({
            traces: [{ type: "bar", y }],
            summary: `Left out ${y}`,
            table: () => ({ columns: ["Row"], rows: y.map((id) => [id]) }),
          })));""",
        "<main></main>",
    )
    expect(page.locator(".summary")).to_have_text("Left out 4,10")
    expect(page.locator(".plot .point")).to_have_count(2)
    lab.click("Table of Draws")
    expect(page.get_by_role("cell")).to_have_text(["4", "10"])
    for hidden, change in ((False, {"point": [1, 1]}), (True, {"seed": 1}), (False, {"seed": 2})):
        page.locator("main").evaluate("(main, hidden) => (main.hidden = hidden)", hidden)
        page.evaluate("change => lab.set(change)", change)
        lab.settle()
    assert lab.asked("trees/1") == [{}, {"seed": ["2"]}]


def test_fifty_classes_have_distinct_colours(run):
    colors = run(
        """const { classColor, toRgb } = await load("ui/theme.js");
        return Array.from({ length: 50 }, (_, at) => toRgb(classColor(at)));"""
    )
    gaps = [
        sum(abs(one - other) for one, other in zip(color, earlier, strict=True))
        for at, color in enumerate(colors)
        for earlier in colors[:at]
    ]
    assert min(gaps) >= 20


def test_a_step_adds_up_as_shown_at_any_scale(run):
    rng = random.Random(0)
    starts = [rng.uniform(-1, 1) * 10 ** rng.randint(-9, 11) for _ in range(300)]
    pairs = [
        [start, start * (1 + rng.uniform(-2, 2) / 10 ** rng.randint(0, 7))] for start in starts
    ]
    shown = run(
        f"""const {{ stepTexts }} = await load("ui/format.js");
        return {pairs}.map(([from, to]) => Object.values(stepTexts(from, to)));"""
    )
    for texts, (start, end) in zip(shown, pairs, strict=True):
        before, step, after = (Decimal(text.replace("−", "-").replace(",", "")) for text in texts)
        assert before + step == after
        assert float(step) == pytest.approx(end - start, rel=0.011)


def test_close_values_and_names_that_begin_alike_can_be_told_apart(run):
    names = [f"How satisfied are you with the {end}" for end in ("food", "bar staff", "bar stools")]
    names += ["age", *(f"a long feature name {at}" for at in range(60))]
    value, digits, short = run(
        f"""const {{ numberIn, digitsToTell, shortNames }} = await load("ui/format.js");
        return [numberIn(1.013421, [1.011, 1.017]), digitsToTell([1.011, 1.012, 0.1 + 0.2, 0.3]),
          shortNames({names}, 15)];"""
    )
    assert (value, digits) == ("1.01342", 4)
    assert len(set(short)) == len(names)
    assert max(map(len, short)) <= 15
    assert (short[0][-4:], short[3]) == ("food", "age")


def test_numbers_keep_their_meaning(run):
    texts = run(
        """const { number, percent } = await load("ui/format.js");
        return [[0, -0, -1.23456, 123456.7, 1e-9, 1.6e308].map((value) => number(value)),
          [0, 0.0001, 0.004, 0.5, 0.999, 1].map((share) => percent(share))];"""
    )
    assert texts == [
        ["0", "0", "−1.235", "123,457", "1e−9", "1.6e+308"],
        ["0%", "<0.1%", "0.4%", "50%", "99.9%", "100%"],
    ]
