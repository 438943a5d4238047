"""One site, built by the command and served under a path, with no special headers."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import forest_core
from tests.browser.conftest import Lab, api, browser, profile, server  # noqa: F401 (fixtures)
from tests.servers import ROOT, free_port, wait_until_healthy
from tests.site.helpers import LINKS, checked

PENGUINS = ROOT / "forest_core/examples/tables/penguins.csv"


def build(*arguments):
    command = [sys.executable, "-m", "forestlab", "site", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "While recording" not in done.stderr, done.stderr


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """`python -m http.server`, with its `address` and its `folder`."""
    folder, port = tmp_path_factory.mktemp("host"), free_port()
    (folder / "healthz").touch()
    command = [sys.executable, "-m", "http.server", str(port), "--bind", "127.0.0.1"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            address = f"http://127.0.0.1:{port}/"
            wait_until_healthy(address, process)
            yield SimpleNamespace(address=address, folder=folder)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def site(host, tmp_path_factory):
    """The site's address, with a final slash."""
    own = tmp_path_factory.mktemp("own")
    shutil.copy(PENGUINS, own / "Our Birds.csv")
    rows = [[x, x * x % 7] for x in range(30)]
    forest_core.train(rows, ["low"] * 15 + ["high"] * 15, n_trees=3).save(own / "fitted.json")
    files = ["--data", own / "Our Birds.csv", "--model", own / "fitted.json"]
    build(host.folder / "stats 101/lab", *files, *(f"--link={link}" for link in LINKS))
    return f"{host.address}stats%20101/lab/"


@pytest.fixture(scope="session")
def single_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("mail") / "forest lab.html"
    build(path, "--single-file")
    assert list(path.parent.iterdir()) == [path]
    return path.as_uri()


@pytest.fixture
def lab(browser, site):  # noqa: F811
    with browser.new_page() as page, checked(Lab(page, site)) as lab:
        yield lab


@pytest.fixture
def page(lab):
    return lab.page
