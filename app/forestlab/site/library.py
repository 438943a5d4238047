"""The part of a site's engine that others wrote: Pyodide, and the packages that the API needs."""

import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from forestlab.site.archives import archive, save
from forestlab.site.tooling import HERE, run, run_tool, say

STANDARD_LIBRARY = "lib/python3.14"
SITE_PACKAGES = f"{STANDARD_LIBRARY}/site-packages"
PIP_OPTIONS = """
    --python-version=3.14 --abi=cp314 --platform=pyemscripten_2026_0_wasm32 --only-binary=:all:
    --ignore-requires-python --require-hashes --no-deps --no-compile --no-user
"""

# What the app never imports, to save a quarter of the download. The rehearsal checks this.
UNUSED_STANDARD = """
    _pydatetime.py _pyio.py _pyrepl bdb.py cmd.py compileall.py configparser.py difflib.py
    doctest.py ftplib.py http/cookiejar.py http/server.py imaplib.py logging/config.py
    logging/handlers.py mailbox.py modulefinder.py multiprocessing optparse.py pdb.py pickletools.py
    plistlib.py poplib.py profile.py pstats.py pydoc.py smtplib.py socketserver.py tarfile.py
    tomllib trace.py unittest wave.py wsgiref xmlrpc
"""
UNUSED_PACKAGED = """
    bin **/tests **/*.pyi **/*.pxd **/*.pyx **/*.a **/*.h **/*.md *.dist-info/RECORD
    *.dist-info/sboms numpy/_core/*_tests.*.so numpy/_pyinstaller numpy/f2py numpy/fft
    numpy/linalg/lapack_lite.* numpy/polynomial numpy/random/_examples numpy/testing pydantic/v1
    pydantic/mypy.py
"""


def make_library(folder: Path) -> None:
    """Write `runtime`, Pyodide's WebAssembly, and the archive `library`."""
    say("Downloading Pyodide and its packages. This happens once.")
    pyodide = Path(run_tool("locate"))
    with tempfile.TemporaryDirectory() as scratch:
        disk = Path(scratch)
        with zipfile.ZipFile(pyodide / "python_stdlib.zip") as standard:
            standard.extractall(disk / STANDARD_LIBRARY)
        install = [sys.executable, "-m", "pip", "install", "--target", str(disk / SITE_PACKAGES)]
        wanted = ["--requirement", str(HERE / "requirements.txt")]
        run("download the packages for Pyodide", *install, *PIP_OPTIONS.split(), *wanted)
        _remove(disk / STANDARD_LIBRARY, UNUSED_STANDARD)
        _remove(disk / SITE_PACKAGES, UNUSED_PACKAGED)
        say("Compiling them to bytecode.")
        run_tool("compile", folder=disk, optimize=2)
        say("Compressing them, which takes about a minute.")
        save(folder / "runtime", (pyodide / "pyodide.asm.wasm").read_bytes(), quality=10)
        save(folder / "library", archive(disk), quality=10)


def _remove(folder: Path, patterns: str) -> None:
    for pattern in patterns.split():
        for path in list(folder.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
