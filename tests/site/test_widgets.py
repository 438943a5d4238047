"""Widgets on other people's pages, and the lesson's figures."""

import pytest
from playwright.sync_api import expect

from tests.site.helpers import set_trees

WIDGET = "show=verdict&controls=n_trees"


@pytest.fixture
def course(lab, page, host, request):
    """`course(html)` opens a page of another origin."""

    def open_page(html):
        name = f"{request.node.originalname}.html"
        (host.folder / name).write_text(f'<!doctype html><link rel="icon" href="data:,">{html}')
        lab.origins.append(host.address.replace("127.0.0.1", "localhost"))
        page.goto(lab.origins[-1] + name)
        return [frame.content_frame for frame in page.locator("iframe").all()]

    return open_page


def engines(page):
    return sum(frame.evaluate("'forestlabEngine' in window") for frame in page.frames)


def test_shares_snippet_works_on_a_course_page(lab, page, course):
    lab.open("dataset=xor&n_trees=9").click("Link or widget")
    expect(page.frame_locator("iframe").locator(".sentence")).to_contain_text("of 9 trees")
    assert engines(page) == 1
    assert page.get_by_label("Link to the lab", exact=True).input_value() == page.url
    [widget] = course(page.get_by_label("Snippet", exact=True).input_value())
    set_trees(widget, 12)


def test_widgets_share_an_engine_and_outlive_the_one_that_started_it(page, site, course):
    widgets = course(f'<iframe src="{site}embed.html?{WIDGET}"></iframe>' * 3)
    for widget in widgets:
        set_trees(widget, 12)
    assert engines(page) == 1
    [owner] = [frame for frame in page.frames if frame.evaluate("'forestlabEngine' in window")]
    owner.frame_element().evaluate("frame => frame.remove()")
    set_trees(widgets[0], 13)


def test_a_sandboxed_widget_works_and_is_fitted(page, site, course):
    frame = f'<iframe sandbox="allow-scripts" height=5 src="{site}embed.html?{WIDGET}"></iframe>'
    [widget] = course(f'{frame}<script src="{site}embed.js"></script>')
    page.wait_for_function("() => document.querySelector('iframe').offsetHeight > 100")
    set_trees(widget, 12)


def test_the_lessons_figures_share_one_engine(lab, page):
    lab.open(path="learn.html")
    for name in ("bagging", "vote"):
        page.locator(f"#widget-{name}").scroll_into_view_if_needed()
        set_trees(page.frame_locator(f"#widget-{name}"), 12)
    assert engines(page) == len(page.workers) == 1
