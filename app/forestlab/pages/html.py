"""Each page as a string. Every address in a page is relative, so all sit in one folder."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from forestlab.api.controls import control_table
from forestlab.pages.assets import ROOT, plotly_url, scan_assets
from forestlab.teaching.lesson_facts import measure_facts
from forestlab.teaching.lesson_outline import CHAPTERS, WIDGETS

# Each page's name, which is also that of its template, and its address on a server.
PAGES = {"lab": "", "embed": "embed", "learn": "learn", "exercises": "exercises"}

_templates = Environment(
    loader=FileSystemLoader(ROOT / "templates"), autoescape=True, undefined=StrictUndefined
)


@cache
def lesson_context() -> dict[str, Any]:
    """The first call takes about a second: it trains the models that the lesson speaks of."""
    return {"chapters": CHAPTERS, "widgets": WIDGETS, "facts": measure_facts()}


def render_page(name: str, *, theme: str | None = None, oembed: str = "", **context: Any) -> str:
    """`oembed` is the address that describes this page. Other keywords go to the template."""
    shared = {
        "assets": scan_assets(),
        "plotly": plotly_url(),
        "settings": control_table(),
        "theme": theme if theme in ("light", "dark") else "auto",
        "oembed": oembed,
    }
    own = lesson_context() if name == "learn" else {}
    return _templates.get_template(f"{name}.html").render(shared | own | context)
