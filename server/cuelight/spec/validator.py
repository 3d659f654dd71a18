"""Validates against a repaired schema, so that each violation names one value and one demand."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Final

from attrs import field, frozen
from jsonschema import Draft7Validator, ValidationError, validators
from referencing import Registry

_Schema = dict[str, Any]
_Errors = Iterator[ValidationError]

Steps = tuple[str | int, ...]

_GUID: Final = r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_FORMATS: Final = {
    # SharePoint's addresses are accepted with their spaces.
    "uri": re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://[^\s/<>]+([/?#].*)?|(data|mailto|urn|file):.+"),
    "email": re.compile(r"[^@\s<>:]+@[^@\s.<>]+(\.[^@\s.<>]+)+"),
    "uuid": re.compile(_GUID),
    "semver": re.compile(r"[0-9]+\.[0-9]+\.[0-9]+([-+][\w.+-]+)?"),
    "domain": re.compile(r"(?!.*://)\S+"),
    "title-id": re.compile(f"[A-Za-z]_{_GUID}"),
}


@frozen
class Violation:
    """It holds no part of the value, which may be private."""

    path: Steps
    """Leads to the value. For an unknown property or a repeated item, to that one."""
    keyword: str
    """`anyOf` and `oneOf` are left only where the alternatives are required properties."""
    demand: Any
    schema: _Schema = field(repr=False)


def has_format(text: str, name: str) -> bool:
    return name not in _FORMATS or _FORMATS[name].fullmatch(text) is not None


def violations(schema: _Schema, instance: Any) -> list[Violation]:
    validator = _Validator(schema, registry=Registry())
    return [
        Violation(tuple(error.absolute_path), error.validator, error.validator_value, error.schema)
        for error in validator.iter_errors(instance)
    ]


def schema_at(schema: _Schema, instance: Any, path: Sequence[str | int]) -> _Schema:
    """All that the schema says of the value at `path`, by the alternatives that `instance` takes.

    The value need not exist. The result is empty where the schema says nothing.
    """
    schema = _applied(schema, instance)
    if not path:
        return schema
    step = path[0]
    if isinstance(step, int):
        child = instance[step] if isinstance(instance, list) and step < len(instance) else None
        return schema_at(schema.get("items", {}), child, path[1:])
    by_pattern = (
        sub for pattern, sub in schema.get("patternProperties", {}).items() if re.search(pattern, step)
    )
    member: _Schema = schema.get("properties", {}).get(step) or next(by_pattern, {})
    return schema_at(member, instance.get(step) if isinstance(instance, dict) else None, path[1:])


def _applied(schema: _Schema, instance: Any) -> _Schema:
    if not isinstance(instance, dict):
        return schema
    parts = [_variant(schema["variants"], instance)] if "variants" in schema else []
    if "if" in schema:
        parts.append(schema.get("else" if violations(schema["if"], instance) else "then", {}))
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        parts.append(min(branches, key=lambda branch: len(violations(branch, instance))))
    for part in parts:
        schema = schema | part | {"properties": schema.get("properties", {}) | part.get("properties", {})}
    return schema


def _variant(variants: _Schema, instance: Any) -> _Schema:
    name = instance.get(variants["key"]) if isinstance(instance, dict) else None
    chosen: _Schema = variants["cases"].get(name, {}) if isinstance(name, str) else {}
    return chosen


def _variants(validator: Any, variants: _Schema, instance: Any, schema: _Schema) -> _Errors:
    yield from validator.descend(instance, _variant(variants, instance))


def _additional_properties(validator: Any, allowed: Any, instance: Any, schema: _Schema) -> _Errors:
    if allowed is True or not isinstance(instance, dict):
        return
    known, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    for name, value in instance.items():
        if name in known or any(re.search(pattern, name) for pattern in patterns):
            continue
        if allowed is False:
            yield ValidationError("unknown property", path=[name])
        else:
            yield from validator.descend(value, allowed, path=name)


def _required(validator: Any, names: list[str], instance: Any, schema: _Schema) -> _Errors:
    if isinstance(instance, dict) and (missing := [name for name in names if name not in instance]):
        yield ValidationError("missing properties", validator_value=missing)


def _dependencies(validator: Any, needs: dict[str, Any], instance: Any, schema: _Schema) -> _Errors:
    for name, needed in needs.items() if isinstance(instance, dict) else ():
        if name in instance and isinstance(needed, dict):
            yield from validator.descend(instance, needed)
        elif name in instance and (missing := [other for other in needed if other not in instance]):
            yield ValidationError("missing companions", path=[name], validator_value=missing)


def _unique_items(validator: Any, unique: bool, instance: Any, schema: _Schema) -> _Errors:
    first_places: dict[str, int] = {}
    for index, item in enumerate(instance if unique and isinstance(instance, list) else ()):
        first = first_places.setdefault(json.dumps(item, sort_keys=True), index)
        if first != index:
            yield ValidationError("repeated item", path=[index], validator_value=first)


def _format(validator: Any, name: str, instance: Any, schema: _Schema) -> _Errors:
    if isinstance(instance, str) and not has_format(instance, name):
        yield ValidationError("wrong format")


def _alternatives(validator: Any, branches: list[_Schema], instance: Any, schema: _Schema) -> _Errors:
    outcomes = [list(validator.descend(instance, branch)) for branch in branches]
    if any(branch.keys() - {"required", "description"} for branch in branches):
        yield from min(outcomes, key=len)
        return
    met = sum(not errors for errors in outcomes)
    if isinstance(instance, dict) and (met == 0 or (met > 1 and schema.get("oneOf") is branches)):
        names = [name for branch in branches for name in branch["required"]]
        yield ValidationError("one of these properties", validator_value=names)


_Validator: Final[Any] = validators.extend(  # type: ignore[no-untyped-call]
    Draft7Validator,
    {
        "variants": _variants,
        "additionalProperties": _additional_properties,
        "required": _required,
        "dependencies": _dependencies,
        "uniqueItems": _unique_items,
        "format": _format,
        "anyOf": _alternatives,
        "oneOf": _alternatives,
    },
)
