"""The site as one file, opened from a disk with the network off."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Lab
from tests.browser.test_every_view import FAULTS, TABS
from tests.browser.test_upload import choose
from tests.site.helpers import checked, set_trees


@pytest.fixture
def lab(browser, single_file):
    browser.set_offline(True)
    with browser.new_page() as page, checked(Lab(page, single_file)) as lab:
        yield lab
    browser.set_offline(False)


def test_the_lab_works_and_keeps_its_link_and_uploads(lab, page):
    choose(lab.open()).click("Open")
    set_trees(page, 12)
    page.reload()
    expect(page.locator(".sentence").first).to_contain_text("of 12 trees")
    for view in TABS:
        assert lab.jump(f"view={view}").page.evaluate(FAULTS) == [], view


def test_the_lesson_and_the_exercises_are_there(lab, page):
    lab.open().click("Lesson", "link")
    page.locator("#widget-vote").scroll_into_view_if_needed()
    set_trees(page.frame_locator("#widget-vote"), 12)
    assert len(page.workers) == 1
    page.get_by_role("link", name="Exercises", exact=True).click()
    link = lab.click("New set").link()
    assert link["page"] == ["exercises"]
    page.reload()
    expect(page.get_by_label("Your set")).to_have_value(link["seed"][0])
