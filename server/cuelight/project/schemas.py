"""Follows `$ref`s within a file, and turns a schema's nodes into a plain, finite schema."""

from typing import Final
from urllib.parse import unquote

from cuelight.syntax.tree import Absent, Node, Schema

MAX_REF_CHAIN: Final = 32
MAX_SCHEMA_DEPTH: Final = 12
MAX_SCHEMA_NODES: Final = 2_000

_NESTING_KEYS = ("properties", "items", "additionalProperties", "allOf", "anyOf", "oneOf", "not")
_TEXT_KEYS = ("description", "title", "format", "pattern")


def ref_target(root: Node, ref: str) -> Node:
    """The node that one `#/...` pointer names. Absent when there is none, or it is in another file."""
    if ref != "#" and not ref.startswith("#/"):
        return Absent(root.source, 0, 0, None)
    node = root
    for step in unquote(ref).split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        node = node[int(key)] if node.is_array and key.isdecimal() and len(key) < 10 else node[key]
    return node


def resolve(root: Node, node: Node) -> Node:
    """What a node stands for once its `$ref`s are followed. Absent when they break or never end."""
    target = node
    for _ in range(MAX_REF_CHAIN):
        if "$ref" not in target.members:
            return target if target else node[""]
        target = ref_target(root, target["$ref"].text)
    return node[""]


def inline_schema(root: Node, node: Node) -> Schema:
    """The schema with `$ref`s replaced and `allOf` merged.

    A broken reference, a cycle or anything past the limits is left open, so that nothing is concluded
    from it. `properties`, `required`, `items`, `enum` and the texts have their proper types or are absent.
    """
    budget = MAX_SCHEMA_NODES

    def inline(written: Node, ancestors: tuple[Node, ...]) -> Schema:
        nonlocal budget
        budget -= 1
        target = resolve(root, written)
        schema = _own_keywords(target) | (_own_keywords(written) if written is not target else {})
        if target in ancestors or len(ancestors) >= MAX_SCHEMA_DEPTH or budget < 0:
            schema.pop("required", None)
            return schema
        ancestors = (*ancestors, target)
        if target["properties"].is_object:
            members = target["properties"].members
            schema["properties"] = {name: inline(member, ancestors) for name, member in members.items()}
        for key in ("items", "additionalProperties", "not"):
            if target[key].is_object:
                schema[key] = inline(target[key], ancestors)
        if isinstance(target["additionalProperties"].value, bool):
            schema["additionalProperties"] = target["additionalProperties"].value
        for key in ("anyOf", "oneOf"):
            if target[key].items:
                schema[key] = [inline(branch, ancestors) for branch in target[key]]
        for part in target["allOf"]:
            schema = _merged(inline(part, ancestors), schema)
        return schema

    return inline(node, ())


def _own_keywords(node: Node) -> Schema:
    return {
        key: member.plain()
        for key, member in node.members.items()
        if key not in _NESTING_KEYS
        and key not in ("$ref", "$defs", "definitions")
        and _well_formed(key, member)
    }


def _well_formed(key: str, member: Node) -> bool:
    if key == "required":
        return member.is_array and all(name.text for name in member)
    if key == "type":
        return bool(member.text or (member.items and all(name.text for name in member)))
    if key == "enum":
        return bool(member.items)
    return key not in _TEXT_KEYS or isinstance(member.value, str)


def _merged(part: Schema, whole: Schema) -> Schema:
    merged = part | whole
    if "properties" in merged:
        merged["properties"] = whole.get("properties", {}) | part.get("properties", {})
    if "required" in merged:
        merged["required"] = list(dict.fromkeys([*whole.get("required", ()), *part.get("required", ())]))
    return merged
