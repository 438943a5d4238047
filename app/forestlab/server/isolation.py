"""Making one call in a process of its own, with a cap on its memory and time.

Both ends are this program, so they can pass the call and its result as pickles.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from forest_core.errors import ForestError
from forestlab.errors import ApiError
from forestlab.limits import MEGABYTE, Limits


def call_isolated(call: Callable[[], Any], limits: Limits) -> Any:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(int(limits.max_work_mb * MEGABYTE))],
            input=pickle.dumps(call),
            capture_output=True,
            timeout=limits.max_work_seconds,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        message = f"The file takes longer to read than the limit of {limits.max_work_seconds:g} s."
        raise ApiError(413, message, "file") from None
    if child.returncode:
        message = (
            f"The file is damaged, or takes more than the limit of {limits.max_work_mb:g} MB to "
            "read, up to its farthest cell."
        )
        raise ApiError(413, message, "file")
    result = pickle.loads(child.stdout)
    if isinstance(result, ForestError):
        raise result
    return result


def _serve_one_call(most_bytes: int) -> None:
    call = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # The process may be capped lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    try:
        result = call()
    except ForestError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve_one_call(int(sys.argv[1]))
