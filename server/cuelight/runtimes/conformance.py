"""Whether a response is what its function declares."""

from collections.abc import Iterator
from itertools import islice

from cuelight.orchestrator.json_values import member
from cuelight.orchestrator.records import Trouble
from cuelight.orchestrator.wording import as_text, shortened
from cuelight.project.model import Function
from cuelight.syntax.tree import Json, Schema

_DEPARTURES_NAMED = 3
_UNCHECKED = (
    *("examples", "$schema", "$id"),
    # These can take for ever.
    *("pattern", "patternProperties", "uniqueItems"),
    # In binary, 19.99 is no multiple of 0.01.
    "multipleOf",
    # These hold further schemas, which may use any of the above.
    *("not", "if", "then", "else", "contains", "propertyNames", "dependencies", "additionalItems"),
)


def lacks_json(function: Function, body: Json) -> bool:
    """Whether text came where an object or an array is declared, which explains any other fault in it."""
    operation, schema = function.operation, function.output_schema or {}
    declares_json = bool(operation and operation.response and "json" in operation.response[0])
    is_structured = schema.get("type") in ("object", "array") or "properties" in schema
    return declares_json and is_structured and isinstance(body, str)


def schema_troubles(function: Function, status: int, body: Json) -> Iterator[Trouble]:
    schema, operation = function.output_schema, function.operation
    if not schema or status == 204:
        return
    if operation and operation.response:
        other = status != operation.success[0] and operation.node["responses"][str(status)]
        if other or "json" not in operation.response[0] or operation.method == "HEAD":
            return
        place = operation.response[1]["schema"].head
    else:
        body = member(body, "structuredContent")
        place = function.tool.node["outputSchema"].head if function.tool else function.name_node.head
    if lacks_json(function, body):
        start = shortened(" ".join(body[:400].split()), 60)
        message = f"The response of {function.name} is not the JSON that its schema declares: {start}"
        yield Trouble("schema_mismatch", message, place)
    elif departures := _departures(schema, body):
        message = (
            f"The response of {function.name} departs from its declared schema: {'; '.join(departures)}."
        )
        yield Trouble("schema_mismatch", message, place)


def _departures(schema: Schema, body: Json) -> list[str]:
    from jsonschema import Draft7Validator, SchemaError

    lenient = _as_json_schema(schema)
    try:
        Draft7Validator.check_schema(lenient)
    except SchemaError:
        return []  # The faulty schema has its own finding, and nothing can be concluded from it.
    described = []
    for error in islice(Draft7Validator(lenient).iter_errors(body), _DEPARTURES_NAMED):
        value = shortened(as_text(error.instance) or "empty", 40)
        if error.validator in ("required", "additionalProperties"):
            described.append(f"at {error.json_path}, {shortened(error.message, 120)}")
        elif error.validator == "type":
            described.append(f"{error.json_path} should be {as_text(error.validator_value)} but is {value}")
        else:
            described.append(f"{error.json_path} is {value}, which its {error.validator} does not allow")
    return described


def _as_json_schema(schema: Schema) -> Schema:
    """Without OpenAPI 3.0's own keywords, and without those that are not checked."""
    plain = {
        key: value
        for key, value in schema.items()
        if key not in _UNCHECKED
        and not (key.startswith("exclusiveM") and isinstance(value, bool))
        and not (key == "additionalProperties" and "patternProperties" in schema)
    }
    if properties := plain.get("properties"):
        plain["properties"] = {name: _as_json_schema(child) for name, child in properties.items()}
        only_sent = [name for name, child in properties.items() if child.get("writeOnly") is True]
        plain["required"] = [name for name in plain.get("required", ()) if name not in only_sent]
    for key in ("items", "additionalProperties"):
        if isinstance(plain.get(key), dict):
            plain[key] = _as_json_schema(plain[key])
    # Without their patterns and discriminators, several branches of a oneOf may fit.
    if branches := [*plain.pop("oneOf", ()), *plain.pop("anyOf", ())]:
        plain["anyOf"] = [_as_json_schema(branch) for branch in branches]
    if schema.get("nullable") is True or schema.get("x-nullable") is True:
        return {"if": {"type": "null"}, "else": plain}
    return plain
