"""Write client/protocol.ts from the server's message records. With --check, fail if it is out of date."""

import enum
import importlib
import json
import pkgutil
import sys
import types
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

import cuelight.lsp

TARGET = Path(__file__).parent.parent / "client" / "protocol.ts"
HEADER = "// Made by scripts/generate_types.py from server/cuelight/lsp/*_messages.py. Do not edit."
SCALARS = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null", Any: "unknown"}
TABLES = {
    ("client", "request"): "ClientRequests",
    ("client", "notification"): "ClientNotifications",
    ("server", "request"): "ServerRequests",
    ("server", "notification"): "ServerNotifications",
}


def typescript(hint: Any, records: dict[str, type]) -> str:
    """The TypeScript for a type hint. Each record that it names is added to `records`."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint in SCALARS:
        return SCALARS[hint]
    if origin is typing.Literal:
        return " | ".join(json.dumps(value) for value in arguments)
    if origin in (typing.Union, types.UnionType):
        return " | ".join(typescript(argument, records) for argument in arguments)
    if origin in (list, Sequence) or (origin is tuple and arguments[-1] is ...):
        item = typescript(arguments[0], records)
        return f"({item})[]" if " " in item else f"{item}[]"
    if origin is tuple:
        return f"[{', '.join(typescript(argument, records) for argument in arguments)}]"
    if origin in (dict, Mapping):
        return f"Record<string, {typescript(arguments[1], records)}>"
    if isinstance(hint, type) and issubclass(hint, enum.Enum):
        return " | ".join(json.dumps(member.value) for member in hint)
    if attrs.has(hint):
        if records.setdefault(hint.__name__, hint) is not hint:
            raise TypeError(f"Two records are named {hint.__name__}.")
        return hint.__name__
    raise TypeError(f"{hint} has no form in JSON.")


def interface(name: str, members: Mapping[str, str]) -> str:
    lines = "".join(f"  {key}: {value};\n" for key, value in members.items())
    return f"export interface {name} {{\n{lines}}}"


def generate() -> str:
    records: dict[str, type] = {}
    tables: dict[str, dict[str, str]] = {}
    for module in pkgutil.iter_modules(cuelight.lsp.__path__, "cuelight.lsp."):
        if not module.name.endswith("_messages"):
            continue
        for method in importlib.import_module(module.name).METHODS:
            params, result = (
                typescript(hint or type(None), records) for hint in (method.params, method.result)
            )
            member = f"{{ params: {params}; result: {result} }}" if method.kind == "request" else params
            tables.setdefault(TABLES[method.sender, method.kind], {})[json.dumps(method.name)] = member

    written: dict[str, str] = {}
    while unwritten := records.keys() - written.keys():
        for name in unwritten:
            hints = typing.get_type_hints(records[name])
            fields = attrs.fields_dict(records[name])
            written[name] = interface(name, {field: typescript(hints[field], records) for field in fields})

    blocks = [
        HEADER,
        *(interface(*table) for table in tables.items()),
        *(written[n] for n in sorted(written)),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(generate(), encoding="utf-8", newline="\n")
    elif TARGET.read_text(encoding="utf-8") != generate():
        sys.exit("client/protocol.ts is out of date. Run scripts/generate_types.py.")
