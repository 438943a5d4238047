"""A stand-in for S3 on loopback. Nothing here can reach a real account or another host."""

import os
import secrets
from types import SimpleNamespace

import fsspec
import httpx
import pytest

from tests.servers import free_port


@pytest.fixture
def bucket(monkeypatch, tmp_path):
    """Gives the `url` of an empty bucket, its `files`, and `stop`, which takes the service down."""
    from moto.server import ThreadedMotoServer

    port, name = free_port(), secrets.token_hex(8)
    endpoint = f"http://127.0.0.1:{port}"
    for variable in list(os.environ):
        if variable.startswith("AWS_") or variable.lower().endswith("_proxy"):
            monkeypatch.delenv(variable)
    for variable in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(variable, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    options = {"endpoint_url": endpoint, "key": "dummy", "secret": "dummy"}
    monkeypatch.setitem(fsspec.config.conf, "s3", options)

    service = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    service.start()
    httpx.put(f"{endpoint}/{name}", trust_env=False).raise_for_status()

    def stop():
        service.stop()
        # moto stops answering but leaves its socket open.
        service._server.server_close()

    yield SimpleNamespace(url=f"s3://{name}/lab", files=fsspec.filesystem("s3"), stop=stop)
    stop()
