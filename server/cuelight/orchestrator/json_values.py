"""Reads JSON from outside, which may have any shape."""

import json
import math
from collections.abc import Callable

from cuelight.orchestrator.wording import as_text
from cuelight.syntax.tree import MAX_DEPTH, Json, Schema


def parse_body(text: str) -> Json:
    """The JSON value, or else the text itself."""
    try:
        value = json.loads(text.removeprefix("\ufeff"), parse_float=_number, parse_constant=_number)
    except (ValueError, RecursionError):
        return text or None
    if _too_deep(value):
        return text
    return map_text(value, well_formed) if "\\ud" in text or "\\uD" in text else value


def well_formed(text: str) -> str:
    """Without halves of surrogate pairs, which JSON can spell but no encoding can write."""
    return text.encode(errors="replace").decode()


def map_text(value: Json, change: Callable[[str], str]) -> Json:
    """A copy in which every key, string and number has been through `change`."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {change(key): map_text(member, change) for key, member in value.items()}
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    if type(value) in (int, float) and (changed := change(str(value))) != str(value):
        return changed
    return value


def finite(value: Json) -> Json:
    """With null for NaN and infinity, which YAML and TOML can write but JSON cannot."""
    return json.loads(json.dumps(value), parse_constant=lambda _: None)


def member(value: Json, *keys: str) -> Json:
    """What lies down a path of keys, or None when the value has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Json) -> list[dict[str, Json]]:
    """The objects in what should be an array of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(value: Json, *keys: str) -> str:
    return as_text(member(value, *keys))


def type_of(schema: Schema, otherwise: str = "string") -> str:
    """The first type that a schema declares besides null, or else the one that its keywords imply."""
    declared = schema.get("type")
    names = [
        name for name in (declared if isinstance(declared, list) else [declared]) if isinstance(name, str)
    ]
    implied = "object" if "properties" in schema else "array" if "items" in schema else otherwise
    return min(names, key=lambda name: name == "null", default=implied)


def _number(literal: str) -> float:
    number = float(literal)
    if not math.isfinite(number):
        raise ValueError(literal)
    return number


def _too_deep(value: Json) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return False
    return True
