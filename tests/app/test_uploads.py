import asyncio
import io
import sys

import httpx
import openpyxl
import pytest

TABLE = "id,size,site,kind\n" + "".join(
    f"{at},{at % 7}.5,{'north' if at % 3 else 'NA'},{'pq'[at % 7 > 3]}\n" for at in range(40)
)


def send(client, path="/datasets", content=TABLE, headers=None, **fields):
    return client.post(
        path, files={"file": ("my table.csv", content)}, data=fields, headers=headers
    )


def delete(client, upload, **headers):
    headers = {"X-Delete-Token": upload["delete_token"]} | headers
    return client.delete(f"/datasets/{upload['id']}", headers=headers)


def stored_files(tmp_path):
    return [path for path in tmp_path.rglob("*") if path.is_file()]


def test_an_upload_trains_on_another_server_until_it_is_deleted(make_client):
    one, other = make_client(), make_client()
    reply = send(one)
    upload = reply.json()
    assert (reply.status_code, reply.headers["cache-control"]) == (201, "private, no-store")
    assert (upload["title"], upload["n_rows"], upload["n_test_rows"]) == ("my table", 32, 8)
    assert upload["id"] not in one.get("/datasets").text

    fetched = other.get(f"/datasets/{upload['id']}")
    assert fetched.headers["cache-control"] == "private, no-store"
    assert fetched.json() | {"delete_token": upload["delete_token"]} == upload
    query = {"dataset": upload["id"], "point": [6.5, ""]}
    assert other.get("/predict", params=query).json()["label"] == "q"

    assert delete(one, upload | {"delete_token": "guess"}).status_code == 403
    assert delete(one, upload).status_code == 204
    assert other.get("/predict", params=query).status_code == 404
    assert delete(one, upload).status_code == 404


def test_a_preview_stores_nothing_and_its_choices_give_the_same_dataset(client, tmp_path):
    preview = send(client, "/datasets/preview").json()
    assert not stored_files(tmp_path)
    assert [(c["name"], c["kind"], c["role"], c["n_missing"]) for c in preview["columns"]] == [
        ("id", "number", "unused", 0),
        ("size", "number", "feature", 0),
        ("site", "category", "feature", 14),
        ("kind", "category", "target", 0),
    ]
    assert preview["rows"][0] == {"row": 2, "values": [0, 0.5, None, "p"]}
    assert preview["top_rows"][0] == {
        "row": 1,
        "values": ["id", "size", "site", "kind"],
        "part": "header",
    }
    guessed, chosen = send(client).json(), send(client, **preview["choices"]).json()
    assert (guessed["notes"], guessed["n_rows"]) == (preview["notes"], preview["n_train_rows"])
    assert (chosen["rows"], chosen["features"]) == (guessed["rows"], guessed["features"])


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"target": "kind", "task": "regression"}, "task"),
        ({"target": "site"}, "not_missing"),
        ({"target": "gone"}, "target"),
    ],
)
def test_a_bad_target_still_has_a_preview(client, fields, field):
    preview, upload = send(client, "/datasets/preview", **fields), send(client, **fields)
    assert (preview.status_code, len(preview.json()["columns"])) == (200, 4)
    assert (upload.status_code, upload.json()["field"]) == (422, field)
    assert preview.json()["problem"] == upload.json()


@pytest.mark.parametrize(
    "fields", [{"targett": "kind"}, {"test_share": "nan"}, {"test_share": 1}, {"task": "cluster"}]
)
def test_a_bad_field_is_refused_by_name(client, fields):
    reply = send(client, **fields)
    assert (reply.status_code, reply.json()["field"]) == (422, *fields)


def test_fields_left_empty_take_their_defaults(client):
    blanks = dict.fromkeys(
        ["target", "task", "columns", "test_share", "header_row", "encoding"], ""
    )
    assert send(client, **blanks).json()["notes"] == send(client).json()["notes"]


def test_a_field_given_twice_is_refused(client):
    assert send(client, target=["kind", "size"]).json()["field"] == "target"


def test_a_bare_body_is_told_how_to_send_a_form(client):
    reply = client.post("/datasets", content=TABLE)
    assert reply.status_code == 415
    assert "curl -F" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({}, True),
        ({"Origin": "http://testserver"}, True),
        ({"Origin": "https://lab.example", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": "http://lab.example:81", "X-Forwarded-Host": "lab.example:81"}, True),
        ({"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site"}, False),
        ({"Origin": "https://blog.lab.example", "Sec-Fetch-Site": "same-site"}, False),
        ({"Origin": "http://other.example"}, False),
        ({"Origin": "http://testserver:81"}, False),
        ({"Origin": "null"}, False),
    ],
)
def test_only_programs_and_the_labs_own_page_can_upload_or_delete(client, headers, allowed):
    replies = [
        send(client, headers=headers),
        send(client, "/datasets/preview", headers=headers),
        delete(client, send(client).json(), **headers),
    ]
    assert [reply.status_code for reply in replies] == ([201, 200, 204] if allowed else [403] * 3)


def test_another_sites_page_is_not_allowed_to_pose_as_a_proxy(client):
    asking = {
        "Origin": "http://other.example",
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "x-forwarded-host",
    }
    allowed = client.options("/datasets", headers=asking).headers.get(
        "access-control-allow-headers"
    )
    assert (allowed or "content-type").lower() == "content-type"


@pytest.mark.parametrize(("declared", "most_read"), [({"Content-Length": "99999999"}, 0), ({}, 30)])
def test_an_oversized_body_is_refused_before_it_is_read_whole(make_client, declared, most_read):
    chunks_read = []

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        for _ in range(1000):
            chunks_read.append(1)
            yield b"1,2\n" * 2**14

    async def post():
        transport = httpx.ASGITransport(make_client(max_upload_mb=1).app)
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            headers = {"Content-Type": "multipart/form-data; boundary=b"} | declared
            return await client.post("/api/v1/datasets", content=body(), headers=headers)

    reply = asyncio.run(post())
    assert reply.status_code == 413
    assert "larger than 1 MB" in reply.json()["detail"]
    assert len(chunks_read) <= most_read


def test_a_file_just_past_the_limit_is_refused(make_client):
    reply = send(make_client(max_upload_mb=0.0001))
    assert (reply.status_code, "0.0001 MB" in reply.json()["detail"]) == (413, True)


def test_the_preview_asks_what_an_upload_is_refused_for(client):
    content = "size,Matrikel,kind\n" + "".join(f"{at % 7},{at + 50},{at % 2}\n" for at in range(40))
    preview, refusal = (
        send(client, "/datasets/preview", content).json(),
        send(client, content=content),
    )
    assert (refusal.status_code, refusal.json()) == (422, preview["problem"])
    uploads = [
        send(client, content=content, **{answer["choice"]: answer["value"]}).json()
        for answer in preview["question"]["answers"]
    ]
    assert [len(upload["features"]) for upload in uploads] == [1, 2]


def test_the_preview_shows_each_rows_part_and_the_words_for_missing(client):
    content = "My survey\n" + TABLE.replace("\n", "\n,cm,,\n", 1) + "\nTotal,135,,\n"
    preview = send(client, "/datasets/preview", content).json()
    parts = {row["row"]: row["part"] for row in preview["top_rows"] + preview["bottom_rows"]}
    assert [parts[row] for row in (1, 2, 3, 4, 43, 45)] == [
        "title",
        "header",
        "header",
        "data",
        "data",
        "footer",
    ]
    assert preview["missing_words"] == {"NA": 14}
    assert send(client, content=content, **preview["choices"]).json()["n_rows"] == 32


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_a_small_workbook_that_takes_gigabytes_to_read_is_refused(make_client):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ALL9000"] = "x", 1
    book.save(content)
    reply = send(make_client(max_work_mb=250), content=content.getvalue())
    assert (reply.status_code, "limit of 250 MB" in reply.json()["detail"]) == (413, True)
    assert send(make_client(), content=content.getvalue()).status_code != 413


def test_a_full_quota_is_reported(make_client):
    assert send(make_client(quota_mb=0.001)).status_code == 507


def test_uploads_can_be_switched_off(make_client, tmp_path):
    client = make_client(uploads=False, max_rows=7)
    assert send(client).status_code == send(client, "/datasets/preview").status_code == 403
    assert not stored_files(tmp_path)
    limits = client.get("/limits").json()
    assert (limits["uploads"], limits["max_rows"], limits["max_upload_mb"]) == (False, 7, 50)
