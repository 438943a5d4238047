"""Static files, compressed once and served under names that change whenever they do."""

import gzip
import hashlib
import mimetypes
import posixpath
import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import metadata
from pathlib import Path

import brotli
import minify_html

_PACKAGE = Path(__file__).parents[1]
# A wheel carries static/ and templates/ inside the package; a checkout has them beside it.
ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1]

_STATIC_IMPORT = re.compile(r'\bfrom ?"(\.[^"]+\.js)"')
# The minifier keeps comments, so type annotations and whole-line comments are dropped first.
_COMMENT = re.compile(r"/\*\*\s.*?\*/|^ *// [^\n]*", re.DOTALL | re.MULTILINE)
# Brotli's best setting would take many seconds over plotly.js.
_LARGE_BYTES = 2**18


@dataclass(frozen=True)
class Asset:
    content: bytes
    media_type: str | None

    @cached_property
    def as_gzip(self) -> bytes:
        return gzip.compress(self.content, mtime=0)

    @cached_property
    def as_brotli(self) -> bytes:
        quality = 5 if len(self.content) > _LARGE_BYTES else 11
        return bytes(brotli.compress(self.content, quality=quality))


class Assets:
    """The project's own files. One digest covers them all, so modules import by relative path."""

    def __init__(self, folder: Path, paths: list[Path]) -> None:
        self.files = {path.relative_to(folder).as_posix(): _read(path) for path in paths}
        digest = hashlib.sha256()
        for name, asset in self.files.items():
            digest.update(f"{name}:{len(asset.content)}:".encode() + asset.content)
        self.digest = digest.hexdigest()[:12]

    def url(self, name: str) -> str:
        return f"static/{self.digest}/{name}"

    def imports(self, entry: str) -> list[str]:
        """Every module that `entry` needs in order to start, so that all can be fetched at once."""
        found = [entry]
        for name in found:
            for target in _STATIC_IMPORT.findall(self.files[name].content.decode()):
                module = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
                if module not in found:
                    found.append(module)
        return found[1:]


def _read(path: Path) -> Asset:
    content = path.read_bytes()
    if path.suffix != ".js":
        return Asset(content, mimetypes.guess_type(path)[0])
    # The library minifies scripts only within a page, which a closing tag in a string would end.
    script = _COMMENT.sub("", content.decode()).replace("</script", "<\\/script")
    page = minify_html.minify(f"<script type=module>{script}</script>", minify_js=True)
    return Asset(page.partition(">")[2].removesuffix("</script>").encode(), "text/javascript")


@lru_cache(maxsize=1)
def _load(folder: Path, stamps: tuple[tuple[Path, int], ...]) -> Assets:
    return Assets(folder, [path for path, _ in stamps])


def scan_assets(folder: Path = ROOT / "static") -> Assets:
    """The files as they are now. They are read again only after one has changed."""
    paths = sorted(path for path in folder.rglob("*.*") if path.suffix != ".ts" and path.is_file())
    return _load(folder, tuple((path, path.stat().st_mtime_ns) for path in paths))


@cache
def plotly_version() -> str:
    return metadata.version("plotly")


@cache
def plotly_asset() -> Asset:
    """The plotly.js of the Python package, found without importing that."""
    path = metadata.distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return Asset(Path(str(path)).read_bytes(), "text/javascript")
