"""Each route runs with the values that /docs fills in, and its reply is exactly as documented."""

import jsonschema_rs
import pytest

from forestlab.server.app import create_app

SPECIFICATION = create_app().openapi()
SCHEMAS = SPECIFICATION["components"]["schemas"]
# These need a file, or the receipt for one, which no example can hold.
NEED_A_FILE = {"Uploads"}
OPERATIONS = {
    f"{method} {path}": operation
    for path, operations in SPECIFICATION["paths"].items()
    for method, operation in operations.items()
    if NEED_A_FILE.isdisjoint(operation["tags"]) or method == "get"
}
# Swagger UI colours a reply, which takes seconds for a large one.
MOST_BYTES = 60_000


def prefilled(operation, place):
    """As Swagger UI does it: `example`, or else `default`."""
    schemas = {p["name"]: p["schema"] for p in operation.get("parameters", ()) if p["in"] == place}
    values = {name: one.get("example", one.get("default")) for name, one in schemas.items()}
    return {name: value for name, value in values.items() if value is not None}


def closed(schema):
    """The same schema, allowing no field that it does not name."""
    return schema | {"additionalProperties": False} if "properties" in schema else schema


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_route_runs_from_its_examples(client, name):
    (method, path), operation, body = name.split(), OPERATIONS[name], None
    if "requestBody" in operation:
        fields = operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
        body = {field: schema["examples"][0] for field, schema in fields.items()}
    path = path.removeprefix("/api/v1/").format(**prefilled(operation, "path"))
    reply = client.request(method, path, params=prefilled(operation, "query"), json=body)
    assert reply.status_code == 200, reply.text
    assert len(reply.content) < MOST_BYTES
    if documented := operation["responses"]["200"]["content"].get("application/json"):
        components = {"schemas": {title: closed(schema) for title, schema in SCHEMAS.items()}}
        jsonschema_rs.validate(documented["schema"] | {"components": components}, reply.json())


def loose_places(schema, place):
    """Where a schema, or one that it refers to, allows any value or leaves a field optional."""
    if "$ref" in schema:
        title = schema["$ref"].rpartition("/")[2]
        yield from loose_places(SCHEMAS[title], title)
        return
    fields = schema.get("properties", {})
    # A setting that does not apply is left out.
    if place not in ("ResolvedSettings", "Defaults"):
        yield from (f"{place}.{name}" for name in fields if name not in schema.get("required", ()))
    parts = [*schema.get("anyOf", ()), *schema.get("prefixItems", ())]
    parts += [
        schema[key] for key in ("items", "additionalProperties") if type(schema.get(key)) is dict
    ]
    if not (parts or fields) and schema.get("type") in (None, "object", "array"):
        yield place
    for name, part in [
        *((f".{name}", one) for name, one in fields.items()),
        *(("[]", one) for one in parts),
    ]:
        yield from loose_places(part, place + name)


# A model file has its own format, which the tests of reading and writing hold it to.
@pytest.mark.parametrize("name", [name for name in OPERATIONS if name != "get /api/v1/model"])
def test_every_field_of_a_reply_is_typed_and_required(name):
    content = OPERATIONS[name]["responses"]["200"]["content"]
    assert {at for kind in content.values() for at in loose_places(kind["schema"], name)} == set()


def test_no_two_components_have_one_name():
    assert [title for title in SCHEMAS if "__" in title or "-" in title] == []
