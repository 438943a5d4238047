"""Real servers on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx

ROOT = Path(__file__).parents[1]
# A first start compiles the engine.
START_SECONDS = 300


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until_healthy(address, process):
    deadline = time.monotonic() + START_SECONDS
    while True:
        with suppress(httpx.TransportError):
            if httpx.get(address + "healthz", trust_env=False).is_success:
                return
        assert process.poll() is None, "the server stopped"
        assert time.monotonic() < deadline, "the server did not start"
        time.sleep(0.1)


@contextmanager
def running_server(data_dir, *arguments, **settings):
    """Gives `address` (with a final slash), `port` and `process`.

    `arguments` replace the command `serve`, and keywords are fields of the server's `Config`.
    """
    port = free_port()
    options = [f"--port={port}", f"--data-dir={data_dir}"]
    command = [sys.executable, "-m", "forestlab", *(arguments or ["serve"]), *options]
    settings = {"access_log": False, **settings}
    environment = os.environ | {f"FORESTLAB_{k.upper()}": str(v) for k, v in settings.items()}
    with subprocess.Popen(command, cwd=ROOT, env=environment) as process:
        try:
            address = f"http://127.0.0.1:{port}/"
            wait_until_healthy(address, process)
            yield SimpleNamespace(address=address, port=port, process=process)
        finally:
            process.terminate()
