"""Where machine code is kept, and when it counts as compiled."""

import os
import subprocess
import sys

import pytest

from tests.servers import ROOT

ASK = "from forest_core.kernels import jit; print(jit.is_compiled()); jit.mark_compiled()"
DOUBLE = """
import forest_core
from forest_core.kernels import jit

@jit.kernel
def double(x):
    return 2 * x

jit.mark_compiled()
print(double(21), jit.is_compiled())
"""


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


@pytest.mark.parametrize(
    ("code", "variables"),
    [("import numba; numba.__version__ += '.1'; ", {}), ("", {"NUMBA_CPU_NAME": "generic"})],
    ids=["numba", "processor"],
)
def test_another_numba_or_processor_needs_compiling(tmp_path, code, variables):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert python("-c", ASK, **cache).stdout == "False\n"
    assert python("-c", ASK, **cache).stdout == "True\n"
    assert python("-c", code + ASK, **cache, **variables).stdout == "False\n"


def test_kernels_run_without_a_writable_cache_and_the_cause_is_named(tmp_path):
    program = tmp_path / "double.py"
    program.write_text(DOUBLE)
    done = python(program, NUMBA_CACHE_DIR=str(program / "cache"))
    assert done.stdout == "42 False\n"
    assert "cannot write to" in done.stderr
    assert "Set NUMBA_CACHE_DIR" in done.stderr
