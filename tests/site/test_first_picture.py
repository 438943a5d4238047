"""What a visitor sees before the engine has started."""

import pytest
from playwright.sync_api import expect

from forestlab.teaching.lesson_outline import WIDGETS
from tests.browser.test_every_view import FAULTS
from tests.site.helpers import LINKS, manifest

PAGES = ["", "embed", "exercises", "learn", "?dataset=our-birds", "?model=fitted", *LINKS]
# Each request that is not in the recording is noted, and fails.
NO_ENGINE = """let engine;
window.unrecorded = [];
Object.defineProperty(window, "forestlabEngine", {
  configurable: true,
  get: () => engine,
  set: (made) => (engine = Object.assign(made, {
    prepare() {},
    submit: ({ request, onFailure }) => onFailure(unrecorded.push(request.url)),
  })),
})"""


def unrecorded(page):
    """But for the small histograms deep in a large tree, which depend on the screen's size."""
    return [url for url in page.evaluate("unrecorded") if "/distributions?" not in url]


@pytest.fixture
def held(lab, page):
    """Keeps the engine's files from arriving. Gives the requests for them."""
    lab.open(path="exercises.html")
    waiting = []
    for part in manifest(page)["engine"]["worker"]:
        page.route(f"**/{part}.js", lambda route: waiting.append(route))
    return waiting


@pytest.mark.parametrize("link", PAGES, ids=lambda link: link or "lab")
def test_a_page_is_drawn_without_the_engine(lab, page, link):
    page.add_init_script(NO_ENGINE)
    page.goto(lab.server + link)
    page.wait_for_selector("html[data-settled] script#site", state="attached")
    assert unrecorded(page) == []
    assert page.locator(".xtick, main input").count() > 0


def test_the_lessons_figures_are_drawn_without_the_engine(lab, page):
    page.add_init_script(NO_ENGINE)
    lab.open(path="learn.html")
    figures = page.locator("iframe").all()
    assert len(figures) == len(WIDGETS)
    for figure in figures:
        figure.scroll_into_view_if_needed()
        expect(figure.content_frame.locator("html[data-settled]")).to_be_attached()
        assert unrecorded(page) == []
        assert figure.content_frame.locator("html").evaluate(FAULTS) == []


def test_a_control_moved_before_the_engine_starts_is_honoured(lab, page, held):
    lab.open()
    box = page.get_by_label("Trees", exact=True).and_(page.locator("input"))
    box.fill("23")
    box.press("Enter")
    expect(page.get_by_text("Fetching the engine…")).to_be_visible()
    held[-1].continue_()
    expect(page.locator(".sentence").first).to_contain_text("of 23 trees")


def test_an_engine_that_could_not_be_fetched_is_tried_again(lab, page, held):
    lab.expected_errors.append("Failed to load resource")
    page.goto(f"{lab.server}?n_trees=23", wait_until="commit")
    expect(page.get_by_text("Fetching the engine…")).to_be_visible()
    held[-1].abort()
    page.unroute_all(behavior="ignoreErrors")
    expect(page.get_by_role("alert")).to_contain_text("The engine could not be loaded")
    lab.click("Try again")
    expect(page.locator(".sentence").first).to_contain_text("of 23 trees")
