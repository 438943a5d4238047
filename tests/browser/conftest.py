"""A real server and a real Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
# A first start compiles the engine.
START_SECONDS = 300


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The server's address, with a final slash."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}/"
    data_dir = tmp_path_factory.mktemp("data")
    command = [sys.executable, "-m", "app", "serve", f"--port={port}", f"--data-dir={data_dir}"]
    environment = os.environ | {"FORESTLAB_ACCESS_LOG": "false"}
    with subprocess.Popen(command, cwd=ROOT, env=environment) as process:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _is_healthy(address):
                assert process.poll() is None, "the server stopped"
                assert time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            yield address
        finally:
            process.terminate()


def _is_healthy(address):
    with suppress(httpx.TransportError):
        return httpx.get(address + "healthz", trust_env=False).is_success
    return False


@pytest.fixture(scope="session")
def api(server):
    with httpx.Client(base_url=server + "api/v1/", trust_env=False, timeout=60) as client:
        yield client


# Not for the whole session: Playwright's running event loop would break other tests' asyncio.
@pytest.fixture(scope="module")
def browser():
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Lab:
    """A page of the app, as a user drives it."""

    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.requests = []
        self.errors = []
        # A test may add an origin of its own, or a pattern for errors that it provokes.
        self.origins = [server, "data:", "blob:"]
        self.expected_errors = []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def open(self, query="", path=""):
        self.page.goto(f"{self.server}{path}?{query}" if query else self.server + path)
        return self.settle()

    def settle(self):
        self.page.wait_for_selector("html[data-settled]", state="attached")
        return self

    def set(self, label, value):
        """Type in a number box or choose from a list."""
        field = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, select"))
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(str(value))
        else:
            field.fill(str(value))
            field.press("Enter")
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        return self.settle()

    def link(self):
        return parse_qs(urlsplit(self.page.url).query, keep_blank_values=True)

    def asked(self, route):
        """The parameters of each request so far to an API route."""
        urls = [urlsplit(url) for url in self.requests]
        return [parse_qs(url.query) for url in urls if url.path.endswith(f"/api/v1/{route}")]

    def check_access(self):
        """No axe-core violation in light or dark, and no sideways scrolling."""
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            self.settle()
            found = self.page.evaluate(
                "axe.run({preload: false, rules: {'target-size': {enabled: true}}})"
                ".then(({violations}) => violations.map(({id, nodes}) =>"
                " [id, nodes.slice(0, 3).map((node) => [node.html, node.failureSummary])]))"
            )
            assert not found, f"{scheme}: {json.dumps(found, indent=1)}"
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def lab(browser, server):
    """Fails the test on a console error, or on a request that leaves the app's origin."""
    with browser.new_context(viewport={"width": 1366, "height": 768}, has_touch=True) as context:
        context.set_default_timeout(20_000)
        lab = Lab(context.new_page(), server)
        yield lab
    expected = lab.expected_errors
    assert [text for text in lab.errors if not any(re.search(one, text) for one in expected)] == []
    assert [url for url in lab.requests if not url.startswith(tuple(lab.origins))] == []


@pytest.fixture
def page(lab):
    return lab.page
