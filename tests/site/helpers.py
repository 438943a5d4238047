import json
import re
from contextlib import contextmanager

from playwright.sync_api import expect

LINKS = ["?dataset=penguins&view=importance", "embed?dataset=spiral&show=map,tree"]
ASK_ENGINE = """(url) => new Promise((onReply, onFailure) => {
  const request = { method: "GET", url, headers: [], body: new Uint8Array() };
  forestlabEngine.submit({ request, onReply, onFailure });
}).then(({ status, body }) => [
  status, new TextDecoder("utf-8", { ignoreBOM: true }).decode(body),
])"""


@contextmanager
def checked(lab):
    """Fails on a console error, or on a request for anything but the site's own files."""
    yield lab
    assert [
        text for text in lab.errors if not any(re.search(one, text) for one in lab.expected_errors)
    ] == []
    assert [url for url in lab.requests if not url.startswith(tuple(lab.origins))] == []


def ask_engine(page, request):
    """The status and the text of the reply that the page's engine gives."""
    page.wait_for_function("() => window.forestlabEngine")
    return page.evaluate(ASK_ENGINE, f"api/v1/{request}")


def manifest(page):
    return json.loads(page.locator("script#site").text_content())


def set_trees(frame, count):
    """In a page or a frame. It needs the engine, so the answer proves that one runs."""
    box = frame.get_by_label("Trees", exact=True).and_(frame.locator("input"))
    box.fill(str(count))
    box.press("Enter")
    expect(frame.locator(".sentence").first).to_contain_text(f"of {count} trees")
