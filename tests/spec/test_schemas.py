import json
import re

import pytest
from jsonschema import Draft7Validator

from cuelight.spec.catalog import PREVIEW, Kind, nearest_version, schema_for, versions
from cuelight.spec.validator import schema_at, violations
from support.projects import agent, plugin


def patterns_in(value):
    if isinstance(value, dict):
        if isinstance(value.get("pattern"), str):
            yield value["pattern"]
        yield from value.get("patternProperties", ())
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from patterns_in(child)


@pytest.mark.parametrize("kind", Kind)
def test_every_schema_loads_with_no_reference_left_and_patterns_that_compile(kind):
    for version in (*versions(kind), PREVIEW):
        schema = schema_for(kind, version)
        assert '"$ref": "#' not in json.dumps(schema)
        assert all(re.compile(pattern) for pattern in patterns_in(schema))
        assert [violation.keyword for violation in violations(schema, [])] == ["type"]
    Draft7Validator.check_schema(schema_for(kind, versions(kind)[-1]))


@pytest.mark.parametrize(
    ("kind", "stated", "nearest"),
    [
        (Kind.AGENT, "v1.1", "v1.0"),
        (Kind.AGENT, "v1.10", "v1.8"),
        (Kind.AGENT, "", "v1.0"),
        (Kind.MANIFEST, "1.18", "1.17"),
        (Kind.MANIFEST, PREVIEW, PREVIEW),
    ],
)
def test_the_nearest_version(kind, stated, nearest):
    assert nearest_version(kind, stated) == nearest


def test_only_the_branch_that_the_name_chooses_is_reported():
    faulty = agent(capabilities=[{"name": "WebSearch", "sites": [{"url": 1}]}])
    [violation] = violations(schema_for(Kind.AGENT, "v1.6"), faulty)
    assert (violation.path, violation.keyword) == (("capabilities", 0, "sites", 0, "url"), "type")


def test_the_schema_of_a_value_follows_the_runtimes_type():
    schema, path = schema_for(Kind.PLUGIN, "v2.4"), ["runtimes", 0, "spec"]
    assert "api_description" in schema_at(schema, plugin(), path)["properties"]
    mcp = plugin(runtimes=[{"type": "RemoteMCPServer"}])
    assert "mcp_tool_description" in schema_at(schema, mcp, path)["properties"]
    assert schema_at(schema, mcp, ["nothing", 3]) == {}
