"""What a user is told when the places that hold uploads fail."""

import tempfile
from pathlib import Path

import pytest

TABLE = "a,b,y\n" + "".join(f"{n % 7},{n % 5},{'yes' if n % 7 > 3 else 'no'}\n" for n in range(60))


def upload(client, table=TABLE):
    return client.post("/datasets", files={"file": ("t.csv", table)})


def test_an_object_store_that_is_down_gives_503_and_built_in_data_still_works(
    bucket, make_client, caplog
):
    client = make_client(data_dir=bucket.url)
    stored = upload(client).json()
    link, token = f"/predict?dataset={stored['id']}", {"X-Delete-Token": stored["delete_token"]}
    assert client.get(link).status_code == 200
    bucket.stop()
    deletion = client.delete(f"/datasets/{stored['id']}", headers=token)
    for reply in (client.get(link), upload(client), deletion):
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "2")
        assert "cannot reach its uploads" in reply.json()["detail"]
    logged = [line.getMessage() for line in caplog.records if line.name == "forestlab.store"]
    assert logged == ["The upload store failed with EndpointConnectionError."] * 3
    assert client.get("/predict").status_code == 200


@pytest.mark.parametrize("content", [b"", b"forestlab upload 1\n", b"something else" * 9])
def test_an_empty_or_cut_object_is_called_damaged(bucket, make_client, content):
    client, id = make_client(data_dir=bucket.url), "ab" * 16
    for field in ("dataset", "model"):
        bucket.files.pipe_file(f"{bucket.url}/{field}s/{id}", content)
        reply = client.get("/predict", params={field: id})
        assert (reply.status_code, reply.json()["field"]) == (409, field)
        assert "damaged" in reply.json()["detail"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("route", ["/datasets", "/datasets/preview", "/models"])
def test_a_full_temporary_folder_gives_507(client, monkeypatch, route):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Path("/dev/full").open("w+b"))  # noqa: SIM115
    reply = client.post(route, files={"file": ("t.csv", TABLE * 5000)})
    assert reply.status_code == 507
    assert "temporary folder: No space left on device" in reply.json()["detail"]


def test_a_data_folder_that_cannot_be_written_gives_507(make_client, tmp_path):
    (tmp_path / "a file").touch()
    reply = upload(make_client(data_dir=str(tmp_path / "a file")))
    assert reply.status_code == 507
    assert "could not store the upload" in reply.json()["detail"]
