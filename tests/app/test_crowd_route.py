import numpy as np
import pytest


def test_the_listed_averages_are_those_of_the_listed_guesses(get):
    reply = get("crowd", size=12, shared=0.4, seed=3)
    assert reply["settings"] == {"size": 12, "shared": 0.4, "seed": 3}
    assert np.shape(reply["guesses"]) == (10, 12)
    assert reply["averages"] == pytest.approx(np.mean(reply["guesses"], axis=1), abs=0.05)
    assert reply == get("crowd", size=12, shared=0.4, seed=3)
    assert reply["guesses"] != get("crowd", size=12, shared=0.4, seed=4)["guesses"]


@pytest.mark.parametrize(
    "query", ["size=0", "size=201", "shared=-0.1", "shared=2", "shared=nan", "seed=-1", "rho=1"]
)
def test_bad_input_is_refused_by_name(client, query):
    reply = client.get(f"crowd?{query}")
    assert (reply.status_code, reply.json()["field"]) == (422, query.partition("=")[0])
