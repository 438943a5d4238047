"""The docs' examples run, and their links lead somewhere."""

import re
import shutil
import subprocess

import pytest

from forestlab.api.base.link_settings import SETTINGS
from forestlab.server.app import create_app
from tests.servers import ROOT, running_server

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*.md")])


def blocks(language):
    for page in PAGES:
        for code in re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M):
            yield page.stem, code


# Notebook cells need a kernel, and a line with a shell variable needs an earlier reply.
PROGRAMS = [
    pytest.param(code, id=name)
    for name, code in blocks("python")
    if "forest_core" in code and "import" in code
]
COMMANDS = [
    line
    for _, code in blocks("sh")
    for line in code.splitlines()
    if line.startswith("curl ") and "$" not in line
]


@pytest.mark.parametrize("code", PROGRAMS)
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert len(names) > 1


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_curl_examples_succeed(tmp_path):
    assert len(COMMANDS) > 10
    with running_server(tmp_path) as server:
        for command in COMMANDS:
            local = command.replace("http://127.0.0.1:8000/", server.address)
            local = local.replace("curl ", "curl --fail --silent --noproxy '*' ", 1)
            done = subprocess.run(
                local, shell=True, cwd=ROOT / "forest_core/examples/tables", capture_output=True
            )
            assert (done.returncode, done.stdout[:1]) == (0, b"{"), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_api_page_names_every_route_and_setting():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    endings = {path.rpartition("/")[2] for path in create_app().openapi()["paths"]}
    assert [name for name in endings if "{" not in name and f"/{name}`" not in text] == []
    assert [name for name in SETTINGS if f"`{name}`" not in text] == []
