import json
import os
import re
import subprocess
import sys

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from forestlab.api.base.link_settings import control_table
from forestlab.pages.assets import ROOT, scan_assets
from forestlab.server import pages


@pytest.fixture(scope="module")
def site():
    app = FastAPI()
    pages.install(app)
    return TestClient(app)


def data_block(page, name):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', page)[1])


@pytest.mark.parametrize("encoding", ["br", "gzip"])
def test_every_file_that_the_page_names_is_relative_compressed_and_immutable(site, encoding):
    page = site.get("/").text
    assert not re.search(r'(?<!oembed" )(href|src)="(/|https?:)', page)
    urls = [*re.findall(r'"(static/[^"]+)"', page)]
    assert data_block(page, "plotly") in urls
    for url in urls:
        reply = site.get(url, headers={"Accept-Encoding": encoding})
        assert reply.headers["Content-Encoding"] == encoding, url
        assert "immutable" in reply.headers["Cache-Control"], url


def test_the_page_carries_the_settings_table(site):
    assert data_block(site.get("/").text, "settings") == json.loads(json.dumps(control_table()))


def test_the_page_preloads_what_it_starts_with_and_no_view(site):
    preloaded = re.findall(r'modulepreload" href="static/\w+/js/([^"]+)"', site.get("/").text)
    assert {"core/lab.js", "ui/dom.js", "maps/raster.js"} <= set(preloaded)
    assert [name for name in preloaded if name.startswith("views/")] == ["views/index.js"]


@pytest.mark.parametrize(("asked", "given"), [("dark", "dark"), ("sepia", "auto")])
def test_the_theme_is_set_before_any_script_runs(site, asked, given):
    assert f'data-theme="{given}"' in site.get("/", params={"theme": asked}).text


def test_a_client_without_compression_gets_plain_bytes(site):
    reply = site.get(scan_assets().url("css/base.css"), headers={"Accept-Encoding": "identity"})
    assert "Content-Encoding" not in reply.headers
    assert reply.content == (ROOT / "static/css/base.css").read_bytes()


def test_an_outdated_name_is_served_but_never_cached(site):
    assert site.get("static/0ld/js/main.js").headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("name", ["js/nothing.js", "js/types.d.ts"])
def test_only_the_sites_files_are_served(site, name):
    assert site.get(scan_assets().url(name)).status_code == 404


def test_an_edit_changes_every_url(tmp_path):
    (tmp_path / "a.js").write_text("let a = 1;")
    (tmp_path / "b.css").write_text("b {}")
    before = scan_assets(tmp_path).url("b.css")
    (tmp_path / "a.js").write_text("let a = 2;")
    os.utime(tmp_path / "a.js", (1, 1))
    assert scan_assets(tmp_path).url("b.css") != before


def test_scripts_lose_their_comments_and_keep_their_text(tmp_path):
    (tmp_path / "a.js").write_text("/** @type {A} */\n// Why.\nf(`a  ${g(`b  ${c}`)}</script>`);\n")
    assert scan_assets(tmp_path).files["a.js"].content == rb"f(`a  ${g(`b  ${c}`)}<\/script>`);"


def test_own_scripts_and_styles_stay_under_100_kb_compressed():
    files = [asset for name, asset in scan_assets().files.items() if name.endswith((".js", ".css"))]
    assert sum(len(asset.as_brotli) for asset in files) < 100_000


def test_plotly_is_found_without_being_imported():
    check = (
        "import sys; from forestlab.pages.assets import plotly_asset;"
        "assert b'plotly.js v' in plotly_asset().content[:40] and 'plotly' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)
