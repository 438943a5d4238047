"""The engine of a static site: Pyodide, the packages that the API needs, and the app itself."""

import shutil
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import forest_core
from forestlab.pages.assets import ROOT
from forestlab.site.archives import archive, files_under, save
from forestlab.site.library import SITE_PACKAGES, make_library
from forestlab.site.tooling import HERE, TOOLS, cached, run, run_tool, say

CORE, PACKAGE = Path(forest_core.__file__).parent, HERE.parent
STARTER = ROOT / "static/js/site/python.js"
# The modules of forestlab that run in a browser.
BROWSER_MODULES = "errors.py limits.py api tables site/browser"


class Engine(NamedTuple):
    """Files in the cache. Each has its compressed form beside it, with the suffix .br."""

    runtime: Path
    library: Path
    app: Path


def build_engine() -> Engine:
    pins = [HERE / "requirements.txt", TOOLS / "deno.lock", TOOLS / "pack.js", HERE / "library.py"]
    numba = [metadata.version(name).encode() for name in ("numba", "llvmlite")]
    sources = _read([*files_under(CORE), HERE / "kernels.py"])
    with ThreadPoolExecutor() as pool:
        compiling = pool.submit(cached, "kernels", [*numba, *sources], _make_kernels)
        base = cached("library", _read(pins), make_library)
        kernels = compiling.result()
    files = _app_files(kernels)
    inputs = [base.name.encode(), repr(list(files)).encode(), *_read([STARTER, *files.values()])]
    app = cached("app", inputs, partial(_make_app, files, base / "library"))
    return Engine(base / "runtime", base / "library", app / "app")


def _make_kernels(folder: Path) -> None:
    say("Compiling the kernels to WebAssembly. This happens once, and takes about a minute.")
    with tempfile.TemporaryDirectory() as empty:
        untuned = {"NUMBA_OPT": "0", "NUMBA_LOOP_VECTORIZE": "0", "NUMBA_CACHE_DIR": empty}
        plain = {"NUMBA_BOUNDSCHECK": "0", "NUMBA_DISABLE_JIT": "0"}
        command = [sys.executable, "-W", "ignore", "-m", "forestlab.site.kernels", str(folder)]
        run("compile the kernels", *command, environment=untuned | plain)


def _app_files(kernels: Path) -> dict[str, Path]:
    """Each file by its path on the browser's disk."""
    own = [path for name in BROWSER_MODULES.split() for path in files_under(PACKAGE / name)]
    named = {f"forest_core/{path.relative_to(CORE).as_posix()}": path for path in files_under(CORE)}
    named |= {f"forestlab/{path.relative_to(PACKAGE).as_posix()}": path for path in own}
    named["forest_core/kernels/jit.py"] = named.pop("forestlab/site/browser/jit.py")
    return {f"{SITE_PACKAGES}/{name}": path for name, path in named.items()} | {
        f"kernels/{path.name}": path for path in files_under(kernels)
    }


def _make_app(files: dict[str, Path], library: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, path in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(scratch, name))
        run_tool("compile", folder=scratch, optimize=0)
        save(folder / "app", archive(Path(scratch)), quality=9)
    say("Trying every route under Pyodide.")
    run_tool("rehearse", starter=STARTER, archives=[library, folder / "app"])


def _read(paths: Iterable[Path]) -> list[bytes]:
    return [path.read_bytes() for path in paths]
