"""The shipped nginx configuration, in front of two real replicas that share one upload folder."""

import shutil
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.servers import ROOT, free_port, running_server, wait_until_healthy

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
TABLE = "a,b,y\n" + "".join(f"{n % 7},{n % 5},{'yes' if n % 7 > 3 else 'no'}\n" for n in range(60))

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


def local_configuration(folder: Path, port, replicas):
    """The shipped file with this test's ports and folders, under the prefix that it describes."""
    site = (ROOT / "deploy" / "nginx.conf").read_text()
    changes = {
        "listen 80;": f"listen 127.0.0.1:{port};",
        "127.0.0.1:8001": f"127.0.0.1:{replicas[0].port}",
        "127.0.0.1:8002": f"127.0.0.1:{replicas[1].port}",
        "/var/cache": str(folder),
        "/var/log/nginx": str(folder),
        "location / {": "location /forest/ {",
        'X-Forwarded-Prefix ""': 'X-Forwarded-Prefix "/forest"',
    }
    for old, new in changes.items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    return f"{main} http {{ {temporary}\n{site} }}"


@pytest.fixture
def site(tmp_path):
    with ExitStack() as stack:
        replicas = [stack.enter_context(running_server(tmp_path / "data")) for _ in range(2)]
        port = free_port()
        (tmp_path / "nginx.conf").write_text(local_configuration(tmp_path, port, replicas))
        command = [NGINX, "-e", "stderr", "-c", str(tmp_path / "nginx.conf")]
        nginx = stack.enter_context(subprocess.Popen(command))
        stack.callback(nginx.terminate)
        address = f"http://127.0.0.1:{port}/forest/"
        wait_until_healthy(address, nginx)
        proxy, *direct = (
            stack.enter_context(httpx.Client(base_url=url + "api/v1/", trust_env=False, timeout=60))
            for url in (address, *(replica.address for replica in replicas))
        )
        yield SimpleNamespace(proxy=proxy, direct=direct, replicas=replicas, folder=tmp_path)


def test_replicas_agree_and_share_uploads_and_deletions_but_the_cache_keeps_no_upload(site):
    first, second = site.direct
    first.get("frame?dataset=xor&n_trees=300")  # so that their caches differ
    for link in ("predict?dataset=xor", "vote-map?dataset=hills", "scores?dataset=penguins"):
        replies = [client.get(link) for client in (first, second, site.proxy, site.proxy)]
        assert len({(reply.content, reply.headers["etag"]) for reply in replies}) == 1
        assert [reply.headers["x-cache"] for reply in replies[2:]] == ["MISS", "HIT"]

    lab = str(site.proxy.base_url).removesuffix("api/v1/")
    assert f'src="{lab}embed' in site.proxy.get(lab + "oembed", params={"url": lab}).json()["html"]

    origin = {"Origin": f"http://{site.proxy.base_url.netloc.decode()}"}
    upload = site.proxy.post("datasets", files={"file": ("t.csv", TABLE)}, headers=origin).json()
    link = f"predict?dataset={upload['id']}"
    replies = [client.get(link) for client in (first, second, site.proxy, site.proxy)]
    assert {(reply.status_code, reply.content) for reply in replies} == {(200, replies[0].content)}
    assert replies[-1].headers["x-cache"] == "MISS"

    token = {"X-Delete-Token": upload["delete_token"]}
    assert first.delete(f"datasets/{upload['id']}", headers=token).status_code == 204
    assert [client.get(link).status_code for client in (first, second, site.proxy)] == [404] * 3
    assert upload["id"] not in (site.folder / "forestlab.log").read_text()


@pytest.mark.parametrize("victim", [0, 1])
def test_killing_a_replica_fails_no_read_and_the_other_shuts_down_cleanly(site, victim):
    statuses = []
    for seed in range(20):
        if seed == 5:
            site.replicas[victim].process.kill()
        statuses.append(site.proxy.get(f"predict?seed={seed}").status_code)
    assert statuses == [200] * 20
    survivor = site.replicas[1 - victim].process
    survivor.terminate()
    assert survivor.wait(30) in (0, -signal.SIGTERM)
