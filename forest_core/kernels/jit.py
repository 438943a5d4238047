"""How kernels are compiled, and where the machine code is kept between runs."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from platformdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

# numba notices a change only in a kernel's own file, and would keep stale copies of the steps that
# it inlined from other files. A folder named after all of the sources can never be stale.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
CACHE_FOLDER = Path(
    numba.config.CACHE_DIR or user_cache_dir("forestlab"),
    hashlib.sha256(_SOURCES + __file__.encode()).hexdigest()[:16],
)

# Kernels allocate nothing, so reference counting (_nrt) is off: it would cost more than the work
# in a small node. There is no fastmath, so every machine gives the same bits.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def step(function: Function) -> Function:
    """A named part of a kernel, inlined wherever it is called."""
    compiler = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
    return cast(Function, compiler(function))


def routine(function: Function) -> Function:
    """A large or rarely used part of a kernel, compiled once and called."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """An entry point that Python calls. It releases the GIL, and its machine code is cached."""
    usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = usual_folder


def _type_prefetch(_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), cgutils.voidptr_t)
        # To read, into the nearest cache, as data.
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return numba.void(array, index), generate


# In a kernel, `prefetch(array, index)` starts to fetch an entry, without waiting for it.
prefetch: Callable[[Any, int], None] = intrinsic(_type_prefetch)
