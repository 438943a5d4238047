"""The map itself: its axes, colours and downloads."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

MAP = "[data-panel=map]:visible .map-figure:visible"
OVERLAPS = """(drawing) => {
  const boxes = [...drawing.querySelectorAll("text")].map((text) => text.getBoundingClientRect());
  const meet = (a, b) =>
    a.left + 2 < b.right && b.left + 2 < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  const { left, right } = drawing.getBoundingClientRect();
  return boxes.filter((box, at) =>
    box.left < left - 3 || box.right > right + 3 || boxes.slice(at + 1).some((b) => meet(box, b)),
  ).length;
}"""


def upload(api, **columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    files = {"file": ("rows.csv", "\n".join([",".join(columns), *rows]))}
    return api.post("datasets", files=files).raise_for_status().json()["id"]


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("link", ["", "point=1&seed=3&theme=dark&point=2.5&n_trees=30"])
def test_the_first_map_needs_no_plotly_and_only_a_reply_that_was_preloaded(lab, page, link):
    page.route("**/plotly-*.js", lambda route: None)
    lab.open(link)
    page.wait_for_function("() => performance.getEntriesByName('first-map').length === 1")
    expect(page.locator(f"{MAP} .point")).to_have_count(12)
    expect(page.locator(f"{MAP} .xtitle")).to_have_text("return strength")
    preloaded = page.locator("link[rel=preload]").evaluate("link => link.href")
    assert [url for url in lab.requests if "/frame?" in url] == [preloaded]


def test_on_a_log_axis_ticks_cells_clicks_and_outlines_agree(lab, page, api):
    size, other = np.exp(np.linspace(0, 14, 200)), np.arange(200) * 37 % 200 / 7
    dataset = upload(api, size=size, other=other, kind=np.where(size > 1000, "large", "small"))
    lab.open(f"dataset={dataset}&method=tree&node=1")
    page.get_by_label("Spread out crowded rows").check()
    assert lab.settle().link()["spread"] == ["true"]
    expect(page.locator(f"{MAP} .xtitle")).to_have_text("size (log scale)")

    area = page.locator(f"{MAP} .map-area").bounding_box()
    thousand = middle(page.locator(f"{MAP} .xtick").get_by_text("1K", exact=True))[0]
    region = page.locator(f"{MAP} .region").bounding_box()
    assert region["x"] + region["width"] == pytest.approx(thousand, abs=3)
    border = page.locator(f"{MAP} canvas").evaluate(
        """(canvas) => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, 1);
          const pixels = new Uint32Array(data.buffer);
          return pixels.findIndex((pixel) => pixel !== pixels[0]) / canvas.width;
        }"""
    )
    assert area["x"] + border * area["width"] == pytest.approx(thousand, abs=4)

    page.mouse.click(thousand, area["y"] + 5)
    assert math.log10(float(lab.settle().link()["point"][0])) == pytest.approx(3, abs=0.03)
    assert middle(page.locator(f"{MAP} .query"))[0] == pytest.approx(thousand, abs=2)


def test_long_names_and_close_values_stay_readable_on_a_phone(lab, page, api):
    close, large = 1.011 + np.arange(60) / 1e4, 1e9 + np.arange(60) * 7 % 60
    stem = "Concentration of the sample in the morning of day"
    dataset = upload(api, **{f"{stem} one": close, f"{stem} two": large}, y=close + 1e-5)
    page.set_viewport_size({"width": 360, "height": 740})
    lab.open(f"dataset={dataset}&n_trees=5")
    for axis, ending in (("x", "one"), ("y", "two")):
        assert "".join(page.locator(f"{MAP} .{axis}title").all_text_contents()).endswith(ending)
        ticks = page.locator(f"{MAP} .{axis}tick").all_text_contents()
        assert len(set(ticks)) == len(ticks) >= 2
    assert page.locator(f"{MAP} .map-drawing").evaluate(OVERLAPS) == 0


def test_the_colours_fit_the_map_and_the_legend_admits_rows_beyond_them(lab, page, api):
    a, b = np.random.default_rng(0).random((2, 200)).round(3)
    is_rare = np.arange(200) % 10 == 0
    dataset = upload(api, a=a, b=b, rare=is_rare * 1, y=np.where(is_rare, 5000, 10 + 10 * a))
    lab.open(f"dataset={dataset}&method=tree&x_feature=0&y_feature=1&point=0&point=0&point=0")
    expect(page.locator(f"{MAP} .scale")).to_have_text("y10≥ 20")


def test_a_note_says_how_many_categories_are_shown(lab, page, api):
    names = [f"k{at % 300}" for at in range(1800)]
    dataset = upload(api, shop=names, item=sorted(names), y=np.arange(1800) % 7 / 3)
    lab.open(f"dataset={dataset}&n_trees=2")
    expect(page.locator(".map-note:visible")).to_contain_text("200 of the 300 categories of shop")


def test_a_download_has_the_cells_rows_axes_and_legend(lab, page):
    def saved(kind):
        with page.expect_download() as download:
            lab.click(f"{kind} of Model map")
        return download.value.path().read_bytes()

    lab.open()
    assert saved("PNG").startswith(b"\x89PNG")
    drawing = ElementTree.fromstring(saved("SVG"))
    assert len(drawing.findall(".//*[@class='point']")) == 12
    assert drawing.find("{*}image").get("href").startswith("data:image/png")
    assert {"return strength", "height (cm)", "Absent", "Obstacle"} <= set(drawing.itertext())
