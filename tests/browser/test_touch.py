"""On a phone, a swipe over a picture scrolls the page and changes nothing."""

from urllib.parse import parse_qs

import pytest


def swipe_up(page, selector):
    picture = page.locator(selector).first
    picture.evaluate("picture => picture.scrollIntoView({ block: 'end' })")
    box, before = picture.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + 0.8 * box["width"], box["y"] + 0.6 * box["height"]
    session = page.context.new_cdp_session(page)
    for step in range(8):
        touch = {"x": x, "y": y - 15 * step}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [touch]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return before


@pytest.mark.parametrize(
    ("link", "selector"),
    [
        ("seed=1", ".vote-view .map-area"),
        ("view=splits", ".view-splits .plot"),
        ("view=sample", ".view-sample .plot"),
    ],
)
def test_a_swipe_scrolls(lab, page, link, selector):
    page.set_viewport_size({"width": 360, "height": 640})
    lab.open(link)
    before = swipe_up(page, selector)
    page.wait_for_function("(before) => scrollY > before + 40", arg=before)
    assert lab.settle().link() == parse_qs(link)
