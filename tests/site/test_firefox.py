"""A smoke test in the system's own Firefox, driven over WebDriver BiDi."""

import json
import os
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.servers import free_port
from tests.site.helpers import ASK_ENGINE

FIREFOX = os.environ.get("FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")
# A new profile would otherwise call its makers' services.
NO_INTERNET = """
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
"""
SENTENCE = """new Promise((done) => setInterval(() => {
  const said = document.querySelector(".sentence, .problem");
  if (said && "settled" in document.documentElement.dataset) done(said.textContent);
}, 50))"""

pytestmark = pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="no Firefox")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """`firefox(address, *expressions)` opens a page, and gives each expression's value."""
    port, ids = free_port(), count()
    options = ["--headless", f"--remote-debugging-port={port}"]
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(NO_INTERNET)
    command = [FIREFOX, *options, "--profile", profile]

    def send(method, **params):
        socket.send(json.dumps({"id": next(ids), "method": method, "params": params}))
        reply = json.loads(socket.recv(timeout=90))
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(expression):
        text = f"Promise.resolve({expression}).then(JSON.stringify)"
        outcome = send("script.evaluate", expression=text, target=tab, awaitPromise=True)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def visit(address, *expressions):
        send("browsingContext.navigate", url=address, wait="complete", **tab)
        return list(map(evaluate, expressions))

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("BiDi listening" in line for line in process.stderr)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
                send("session.new", capabilities={})
                tab = {"context": send("browsingContext.create", type="tab")["context"]}
                yield visit
        finally:
            process.terminate()


@pytest.mark.parametrize("edition", ["site", "single_file"])
def test_firefox_grows_the_servers_forest(firefox, edition, api, request):
    link = "dataset=penguins&seed=4&n_trees=12"
    asking = f"({ASK_ENGINE})('api/v1/trees/3?{link}')"
    sentence, (_, tree) = firefox(f"{request.getfixturevalue(edition)}?{link}", SENTENCE, asking)
    assert "of 12 trees" in sentence
    assert json.loads(tree) == api.get(f"trees/3?{link}").json()
