"""The server's pages, made to work with no server."""

import html
import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from forestlab.pages.assets import MEDIA_TYPES, ROOT, Asset, plotly_asset, scan_assets
from forestlab.pages.html import PAGES, render_page
from forestlab.site.tooling import run_tool

WORKER, SINGLE_FILE, PLOTLY = "js/site/worker.js", "js/site/single-file.js", "plotly.js"

_ADDRESS = re.compile(r'<(a|iframe)\b([^>]*?) (?:href|src)="([^"]*)"')
_PAGE_AT = {address: name for name, address in PAGES.items()}


class _Addresses(NamedTuple):
    """What a template knows as `assets`."""

    url: Callable[[str], str]


def file_name(page: str) -> str:
    return f"{PAGES[page] or 'index'}.html"


def page_at(link: str) -> str | None:
    """The page that a relative link opens, on a server or on a site."""
    address = urlsplit(link)
    if address.scheme or address.netloc or not (address.path or address.query):
        return None
    name = address.path.removeprefix(".").strip("/").removesuffix(".html")
    return _PAGE_AT.get("" if name == "index" else name)


def render(page: str, assets: str, manifest: dict[str, Any], *, host_script: bool = True) -> str:
    """`assets` comes before each file's name. Links between pages are left for start.js."""

    def mark(tag: re.Match[str]) -> str:
        link = html.unescape(tag[3])
        if not (target := page_at(link)):
            return tag[0]
        query, fragment = map(html.escape, urlsplit(link)[3:])
        anchor = fragment and f' data-hash="#{fragment}"'
        return f'<{tag[1]}{tag[2]} data-page="{target}" data-link="{query}"{anchor}'

    text = render_page(
        page,
        assets=_Addresses(lambda name: assets + name),
        plotly=assets + PLOTLY,
        site=manifest | {"page": page, "assets": assets},
    )
    if not host_script:
        text = re.sub(r'<script src="embed.js"[^>]*></script>', "", text)
    return _ADDRESS.sub(mark, text)


def script_of(page: str) -> str:
    return render(page, "", {}).partition('<script defer src="')[2].partition('"')[0]


def figures(page: str) -> list[str]:
    """The links of the frames in a page."""
    found = re.findall(r'<iframe[^>]* data-page="(\w+)" data-link="([^"]*)"', render(page, "", {}))
    return [f"{file_name(target)}?{html.unescape(query)}" for target, query in found]


def bundle_assets() -> dict[str, Asset]:
    """Every file that a site's pages load, by its name under static/."""
    files = scan_assets().files
    texts = run_tool(
        "bundle",
        folder=ROOT / "static",
        pages=list(map(script_of, PAGES)),
        others=[WORKER, SINGLE_FILE],
        styles=[name for name in files if name.endswith(".css")],
    )
    bundled = {
        name: Asset(text.encode(), MEDIA_TYPES[PurePosixPath(name).suffix])
        for name, text in texts.items()
    }
    rest = {name: asset for name, asset in files.items() if not name.endswith(".js")}
    return rest | bundled | {PLOTLY: plotly_asset()}
