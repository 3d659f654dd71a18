"""Turns one of Microsoft's schemas into the Draft 7 schema that it was meant to be.

They declare Draft 4 but use later keywords, offer alternatives that overlap, and hold patterns that
Python cannot compile. The result has no `$ref`s, and one keyword of our own: `variants`, which applies
the schema in `cases` that the value of the property `key` names.
"""

from typing import Any, Final

_Schema = dict[str, Any]

NOT_A_KEY: Final = r"(?s)^(?!\[\[).*(?<!\]\])$"
WHOLE_KEY_OR_NONE: Final = r"(?s)^\[\[[a-zA-Z_][a-zA-Z0-9_]*\]\]$|^(?!.*(\[\[|\]\]))"

# The patterns about language keys also reject line breaks, by accident and differently in each version.
_PATTERNS: Final = {
    r"^(?!\[\[)(.*?)(?<!\]\])$": NOT_A_KEY,
    r"^(?!\[\[)((.|\n)*?)(?<!\]\])$": NOT_A_KEY,
    r"^(?!\[\[)((.|\n|\r)*?)(?<!\]\])$": NOT_A_KEY,
    r"^(\[\[)[a-zA-Z_][a-zA-Z0-9_]*(\]\])$|^(?!(.*?\[\[.*?|.*?\]\].*?)).*$": WHOLE_KEY_OR_NONE,
    r"^[\p{L}][\p{L}0-9._]*$": r"^[^\W\d_][\w.]*$",
}

_SUBSCHEMA: Final = ("items", "additionalProperties", "not", "if", "then", "else")
_DROPPED: Final = ("$schema", "$id", "$defs", "definitions", "$comment")
_SPEC_KEY_BY_RUNTIME: Final = {
    "OpenApi": "api_description",
    "LocalPlugin": "local_endpoint",
    "RemoteMCPServer": "mcp_tool_description",
}


def repaired(root: _Schema) -> _Schema:
    targets: dict[str, _Schema] = {}

    def convert(written: Any) -> Any:
        if not isinstance(written, dict):
            return written
        if "$ref" in written:
            # Draft 7 would ignore the limits and descriptions that stand beside a reference.
            return follow(written["$ref"]) | {key: value for key, value in written.items() if key != "$ref"}
        schema = {keyword: value for keyword, value in written.items() if keyword not in _DROPPED}
        for keyword, value in schema.items():
            if keyword in _SUBSCHEMA:
                schema[keyword] = convert(value)
            elif keyword in ("allOf", "anyOf", "oneOf"):
                schema[keyword] = [convert(branch) for branch in value]
            elif keyword in ("properties", "patternProperties", "dependencies"):
                schema[keyword] = {name: convert(member) for name, member in value.items()}
        return _mended(schema)

    def follow(pointer: str) -> _Schema:
        if pointer not in targets:
            target: Any = root
            for step in pointer.split("/")[1:]:
                target = target.get(step, {})  # Some language schemas point at definitions that they lack.
            targets[pointer] = convert(target)
        return targets[pointer]

    schema: _Schema = convert(root)
    return schema


def _mended(schema: _Schema) -> _Schema:
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if "pattern" in schema:
        schema["pattern"] = _PATTERNS.get(schema["pattern"], schema["pattern"])
    if "propertyNames" in schema:
        _close(schema, schema.pop("propertyNames").get("enum"))
    for keyword in ("anyOf", "oneOf"):
        if keyword in schema:
            schema = _without_alternatives(schema, keyword)
    properties = schema.get("properties", {})
    if "run_for_functions" in properties:
        _choose_spec_by_type(schema)
    if "local_endpoint" in properties:
        # The toolkit also runs local MCP servers.
        endpoint = properties["local_endpoint"]
        endpoint |= {"if": {"pattern": "^mcp://"}, "else": {"enum": endpoint.pop("enum")}}
    if "oneOf" in properties.get("static_template", ()):
        _choose_by_file(properties["static_template"], {})
    if "oneOf" in properties.get("mcp_tool_description", ()):
        _choose_by_file(properties["mcp_tool_description"], {"required": ["tools"]})
    return schema


def _close(schema: _Schema, names: list[str] | None) -> None:
    """Says "no other property" in one way only. Without `names`, extensions are allowed too."""
    properties = schema.get("properties", {})
    schema["properties"] = {name: properties.get(name, {}) for name in names or properties}
    schema["additionalProperties"] = False
    if names is None:
        schema["patternProperties"] = {"^x-": {}}


def _without_alternatives(schema: _Schema, keyword: str) -> _Schema:
    """Replaces alternatives that are really one schema, a list of values, or a choice by `name`."""
    branches = schema[keyword]
    rest = {key: value for key, value in schema.items() if key != keyword}
    if len(branches) == 1:
        merged: _Schema = branches[0] | rest
        return merged
    if all("enum" in branch for branch in branches):
        return rest | {"enum": [value for branch in branches for value in branch["enum"]]}
    names = [branch.get("properties", {}).get("name", {}).get("enum") for branch in branches]
    if all(names):
        # Early versions leave some capabilities open, although any unknown property invalidates the file.
        cases = {
            name[0]: branch | {"additionalProperties": False}
            for name, branch in zip(names, branches, strict=True)
        }
        return rest | {"variants": {"key": "name", "cases": cases}}
    return schema


def _choose_spec_by_type(runtime: _Schema) -> None:
    """A `spec` with only a `url` fits two alternatives, which `oneOf` rejects. The runtime's type decides."""
    spec = runtime["properties"]["spec"]
    branches = spec.get("oneOf") or [
        spec | {"anyOf": [{"required": ["url"]}, {"required": ["api_description"]}]}
    ]
    cases = {
        kind: {"properties": {"spec": branch}}
        for kind, key in _SPEC_KEY_BY_RUNTIME.items()
        for branch in branches
        if key in branch["properties"]
    }
    runtime["properties"]["spec"] = {"type": "object", "description": spec.get("description", "")}
    runtime["variants"] = {"key": "type", "cases": cases}


def _choose_by_file(schema: _Schema, inline: _Schema) -> None:
    """Content that is written in place or named by `file`. A `file` fits both alternatives as published."""
    in_file = next(branch for branch in schema.pop("oneOf") if "file" in branch.get("properties", ()))
    schema["if"] = {"required": ["file"]}
    schema["then"] = {"properties": in_file["properties"], "maxProperties": 1}
    schema["else"] = inline
