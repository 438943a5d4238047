"""The published specification, and generated requests against every route in it."""

import random

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, seed, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from forest_core.examples import EXAMPLES
from forestlab.server.app import create_app
from tests.servers import running_server

specification = create_app().openapi()
schema = schemathesis.openapi.from_dict(specification)
# Every boundary value of every parameter takes many minutes; `schemathesis run` does that.
schema.config.phases.coverage.enabled = False


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("data"), max_work_seconds=0.5) as server:
        checks = [not_a_server_error, response_schema_conformance]
        yield lambda case: case.call_and_validate(server.address, checks=checks, timeout=60)


@schema.parametrize()
@seed(0)
@settings(
    max_examples=25,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_no_request_gives_a_server_error_or_a_reply_of_another_shape(case, check):
    check(case)
    # Random text is never a dataset's name, so also try a few of the parameters on a real one.
    if case.method == "GET" and "dataset" in {each.name for each in case.operation.query}:
        chance = random.Random(repr(case.query))
        few = sorted((case.query or {}).items(), key=lambda _: chance.random())[:2]
        case.query = dict(few) | {"dataset": chance.choice(list(EXAMPLES))}
        case.path_parameters = dict.fromkeys(case.path_parameters or (), 1)
        check(case)


def test_every_route_documents_its_reply():
    for path, operations in specification["paths"].items():
        for operation in operations.values():
            assert operation["description"], path
            for status, reply in operation["responses"].items():
                if status in ("200", "201"):
                    assert all(kind.get("schema") for kind in reply["content"].values()), path
