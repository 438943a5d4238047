"""A smoke test in the system's own Firefox, which Playwright drives over WebDriver BiDi."""

import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.conftest import Lab
from tests.site.helpers import ask_engine, set_trees

FIREFOX = os.environ.get("FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")


@pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="Firefox is not installed")
def test_the_site_and_the_single_file_work_in_firefox(site, single_file, api):
    request = "trees/3?dataset=penguins&seed=4"
    with sync_playwright() as playwright:
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        for address in (site, single_file):
            page = Lab(browser.new_page(), address).open().page
            set_trees(page, 12)
            assert json.loads(ask_engine(page, request)[1]) == api.get(request).json()
