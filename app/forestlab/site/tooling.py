"""The programs that a build runs, and the cache of what they make.

Downloads go through pip and Deno, so they follow the user's own pip and npm settings, and are
checked against the hashes in requirements.txt and tools/deno.lock.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from deno import find_deno_bin
from platformdirs import user_cache_dir

HERE = Path(__file__).parent
TOOLS = HERE / "tools"
CACHE = Path(os.environ.get("FORESTLAB_SITE_CACHE") or Path(user_cache_dir("forestlab"), "site"))


class BuildError(Exception):
    """Its message is for the person who asked for the site."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def digest(contents: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for content in contents:
        whole.update(hashlib.sha256(content).digest())
    return whole.hexdigest()[:16]


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], None]) -> Path:
    """The folder that `make` fills, made only once for these inputs."""
    folder = CACHE / f"{name}-{digest(inputs)}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            with suppress(OSError):  # another build was quicker
                draft.rename(folder)
    return folder


def run(task: str, *command: str | Path, environment: Mapping[str, str] | None = None) -> None:
    """`task` finishes the sentence "Could not ..."."""
    if subprocess.run(command, env={**os.environ, **(environment or {})}).returncode:
        raise BuildError(f"Could not {task}. The cause is printed above.")


def run_tool(step: str, **options: Any) -> Any:
    """The result of a step of tools/main.js. Paths may be among the options."""
    environment = {
        "DENO_DIR": str(CACHE / "deno"),
        "DENO_NO_UPDATE_CHECK": "1",
        # The system's certificates too, for a campus whose proxy has its own.
        "DENO_TLS_CA_STORE": os.environ.get("DENO_TLS_CA_STORE", "mozilla,system"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch, "job.json")
        job.write_text(json.dumps({"step": step, **options}, default=str), encoding="utf-8")
        flags = ["--allow-all", "--deny-net", "--frozen", f"--config={TOOLS / 'deno.json'}"]
        command = [find_deno_bin(), "run", *flags, TOOLS / "main.js", job]
        run(f"finish the step “{step}”", *command, environment=environment)
        return json.loads(job.read_bytes())
