import pytest
from playwright.sync_api import expect

LINKS = [
    "",
    "dataset=penguins&map=both&voting=soft&row=3&node=1",
    "dataset=sine&method=gradient_boosting&view=data&noise=0.5",
]


@pytest.mark.parametrize("width", [1366, 320])
@pytest.mark.parametrize("query", LINKS)
def test_no_axe_violation_and_no_sideways_scrolling(lab, page, query, width):
    page.set_viewport_size({"width": width, "height": 768})
    lab.open(query).check_access()


@pytest.mark.parametrize("width", [1366, 360])
def test_nothing_jumps_while_the_page_loads(lab, page, width):
    page.set_viewport_size({"width": width, "height": 768})
    lab.open("dataset=xor")
    shift = page.evaluate(
        """() => {
          const observer = new PerformanceObserver(() => {});
          observer.observe({ type: "layout-shift", buffered: true });
          return observer.takeRecords().reduce((sum, { value }) => sum + value, 0);
        }"""
    )
    assert shift < 0.02


def test_tabs_take_the_arrow_keys(lab, page):
    lab.open()
    page.get_by_role("tab", name="Vote").press("ArrowLeft")
    expect(page.get_by_role("tab").last).to_be_focused()
    expect(page.get_by_role("tab").last).to_have_attribute("aria-selected", "true")


def test_the_theme_switch_recolours_the_charts_and_is_in_the_link(lab, page):
    lab.open()
    title = page.locator(".map .xtitle")
    light = title.evaluate("title => getComputedStyle(title).fill")
    lab.click("Light or dark")
    assert lab.link() == {"theme": ["dark"]}
    expect(title).not_to_have_css("fill", light)
