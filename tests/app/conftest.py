import pytest
from fastapi.testclient import TestClient

from forestlab.server.app import create_app
from forestlab.server.config import Config


@pytest.fixture
def make_client(tmp_path):
    """Clients of apps that share one temporary upload folder. Keywords go to `Config`."""

    def make(**config):
        app = create_app(Config(**{"data_dir": str(tmp_path / "uploads"), **config}))
        return TestClient(app, base_url="http://testserver/api/v1")

    return make


@pytest.fixture
def client(make_client):
    """A client of a fresh app. Its paths start after /api/v1."""
    return make_client()


@pytest.fixture(scope="session")
def get(tmp_path_factory):
    """`get(path, **params)` gives the JSON of a reply that must succeed, from one shared app."""
    app = create_app(Config(data_dir=str(tmp_path_factory.mktemp("uploads"))))
    shared = TestClient(app, base_url="http://testserver/api/v1")

    def get_json(path, **params):
        reply = shared.get(path, params=params or None)
        assert reply.status_code == 200, reply.text
        return reply.json()

    return get_json
