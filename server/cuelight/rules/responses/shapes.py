"""Walks a response's schema as a JSONPath or a card's binding walks the response.

The empty schema stands for anything: nothing is concluded from it, and every step from it leads to it.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Final

from attrs import frozen

from cuelight.project.model import Function
from cuelight.syntax.tree import Node, Schema

_STEP: Final = re.compile(
    r"""\.(?P<dotted>[^\W\d]\w*)
    |\[\s*(?:'(?P<single>[^'\\]*)'|"(?P<double>[^"\\]*)")\s*\]
    |\[\s*(?:-?[0-9]+|\*)\s*\]|\.\*""",
    re.VERBOSE,
)
_SCALARS: Final = ("string", "number", "integer", "boolean")


@frozen
class Step:
    name: str | None
    """None for an index or a wildcard."""
    start: int = 0
    """Where the name starts in the path's text."""


@frozen
class DeadEnd:
    """The schema rules out this step."""

    step: Step
    schema: Schema
    """What the step was taken from."""


def parse_path(path: str) -> tuple[list[Step], bool]:
    """The plain steps with which a JSONPath starts, and whether they are all of it."""
    if not path.startswith("$"):
        return [], False
    steps, offset = [], 1
    while found := _STEP.match(path, offset):
        group = found.lastgroup
        steps.append(Step(found[group], found.start(group)) if group else Step(None, offset))
        offset = found.end()
    if steps and offset < len(path) and path[offset] not in ".[":
        steps.pop()  # Only part of a name, as in `$.first-name`.
    return steps, offset == len(path)


def follow(schema: Schema, steps: Sequence[Step]) -> Schema | DeadEnd:
    for step in steps:
        found = [reached for option in _options(schema) if (reached := _take(option, step)) is not None]
        if not found:
            return DeadEnd(step, schema)
        schema = either(found)
    return schema


def at_path(schema: Schema, path: str) -> Schema:
    """What a JSONPath selects. Empty when that cannot be known."""
    steps, complete = parse_path(path)
    reached = follow(schema, steps)
    return reached if complete and not isinstance(reached, DeadEnd) else {}


def each_item(schema: Schema) -> Schema:
    """The items of an array, or else the value itself: one citation, or one repetition of an element."""
    return either(option.get("items", {}) if is_array(option) else option for option in _options(schema))


def fields(schema: Schema) -> dict[str, Schema]:
    """The properties that a value may have."""
    return {
        name: field for option in _options(schema) for name, field in option.get("properties", {}).items()
    }


def results_path(function: Function) -> Node:
    """`data_path`, or the `jsonPath` of a command's rendering template."""
    if function.card and function.card["responseCardTemplate"]:
        return function.card["jsonPath"]
    return function.response_semantics["data_path"]


def result_schema(function: Function) -> Schema:
    """One result: what the citation fields and the card are bound to."""
    return each_item(at_path(function.output_schema or {}, results_path(function).text))


def either(schemas: Iterable[Schema]) -> Schema:
    distinct = list({id(schema): schema for schema in schemas}.values())
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def is_array(schema: Schema) -> bool:
    return "items" in schema or "array" in _types(schema)


def _types(schema: Schema) -> list[str]:
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else declared if isinstance(declared, list) else []


def _options(schema: Schema) -> list[Schema]:
    """The alternatives that a value may take. A tool's schema is as its author wrote it, so trust no type."""
    if not isinstance(schema, dict) or not isinstance(schema.get("properties", {}), dict):
        return [{}]
    if "$ref" in schema or "allOf" in schema or "patternProperties" in schema:
        return [{}]
    branches = schema.get("anyOf") or schema.get("oneOf")
    if not isinstance(branches, list):
        return [schema]
    options = [option for branch in branches for option in _options(branch)]
    return [*options, schema] if schema.get("properties") else options


def _take(schema: Schema, step: Step) -> Schema | None:
    types = _types(schema)
    if types and all(name in (*_SCALARS, "null") for name in types):
        return None
    if step.name is None:
        return schema.get("items", {}) if is_array(schema) else {}
    if is_array(schema) and "object" not in types:
        return None
    properties: dict[str, Schema] = schema.get("properties", {})
    if step.name in properties:
        return properties[step.name]
    # Authors seldom write `additionalProperties: false`, so a list of properties is taken as complete.
    return None if properties and schema.get("additionalProperties", False) is False else {}
