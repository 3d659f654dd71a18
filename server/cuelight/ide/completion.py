"""Completes what a schema cannot know. Keys and fixed values are left to the editor's own JSON support."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest
from pathlib import Path
from typing import Literal

from attrs import frozen

from cuelight.ide.cursor import Cursor, inside_quotes
from cuelight.project.discovery import is_skipped
from cuelight.project.model import Function
from cuelight.project.openapi import Operation
from cuelight.project.references import Role
from cuelight.rules.pages import summary
from cuelight.rules.registry import all_rules
from cuelight.rules.responses.bindings import scope_at
from cuelight.rules.responses.shapes import at_path, each_item, fields, result_schema, results_path
from cuelight.spec.limits import EMBEDDED_FILE_TYPES
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Node, Schema

Kind = Literal["function", "file", "variable", "key", "field", "value"]

MOST_COMPLETIONS = 200
"""Of more, those nearest to what is typed are offered, and the editor asks again as typing goes on."""

_MOST_FILES = 2_000
_VARIABLE = re.compile(r"\$\{\{ *(\w*)$")
_KEY = re.compile(r'"\[\[(\w*)$')
_INCLUDED_FILE = re.compile(r"\$\[ *file *\( *'([^']*)$")
_CONFIRMED_PARAMETER = re.compile(r"\{\{ *function\.parameters\.(\w*)$")
_BINDING = re.compile(r"\$\{(?!\{)[^{}]*?((?:\$?\w+(?:\[\d+\])?\.)*)(\$?\w*)$")
_MOCK_HEADER = re.compile(r"^\s*\[mocks\.([\w-]*)$")
_TABLE_HEADER = re.compile(r"^\s*\[([^\]\r\n]*)", re.MULTILINE)
_BARE_KEY = re.compile(r"^\s*([\w-]*)$")
_REST_OF_WORD = re.compile(r"[\w-]*")

_JSON, _YAML = (".json",), (".json", ".yaml", ".yml")
_FILE_TYPES = {
    "copilotAgents.declarativeAgents[].file": _JSON,
    "actions[].file": _JSON,
    "worker_agents[].file": _JSON,
    "functions[].capabilities.response_semantics.static_template.file": _JSON,
    "localizationInfo.defaultLanguageFile": _JSON,
    "localizationInfo.additionalLanguages[].file": _JSON,
    "composeExtensions[].commands[].apiResponseRenderingTemplateFile": _JSON,
    "runtimes[].spec.mcp_tool_description.file": _JSON,
    "runtimes[].spec.url": _YAML,
    "composeExtensions[].apiSpecificationFile": _YAML,
    "icons.color": (".png",),
    "icons.outline": (".png",),
    "capabilities[].files[].file": tuple(f".{ending}" for ending in EMBEDDED_FILE_TYPES),
}


@frozen
class Completion:
    label: str
    kind: Kind
    detail: str
    replaces: Span
    closing: str = ""
    """Put after the label, unless the text has it already."""


def complete(cursor: Cursor) -> list[Completion]:
    if cursor.role is None:
        return []
    sources = (
        _placeholders,
        _configuration,
        _names,
        _expectations,
        _files,
        _refs,
        _response_paths,
        _bindings,
    )
    return next(filter(None, (list(source(cursor)) for source in sources)), [])


def _placeholders(cursor: Cursor) -> Iterator[Completion]:
    project, before = cursor.project, cursor.line_before[-300:]
    environment = project.environment
    if typed := _VARIABLE.search(before):
        details = dict.fromkeys(environment.elsewhere, "defined for another environment")
        details |= dict.fromkeys(environment.provisioned, "written by provisioning")
        for name in (*environment.declared, "TEAMSFX_ENV", "APP_NAME_SUFFIX"):
            variable = environment.lookup(name)
            details[name] = (
                ("private" if variable.private else variable.value)
                if variable
                else details.get(name, "empty")
            )
        yield from _offer(details, "variable", _word(cursor, typed[1]), "}}")
    elif (typed := _KEY.search(before)) and project.default_language:
        keys = project.default_language.root["localizationKeys"].members
        yield from _offer(
            {name: node.text for name, node in keys.items()}, "key", _word(cursor, typed[1]), "]]"
        )
    elif typed := _INCLUDED_FILE.search(before):
        reference = cursor.reference
        written = reference.span if reference else _word(cursor, typed[1])
        yield from _offer(_files_under(cursor.source.path.parent, (".txt", ".md")), "file", written, "')]")
    elif (typed := _CONFIRMED_PARAMETER.search(before)) and (function := _enclosing_function(cursor)):
        yield from _offer(_described(fields(function.input_schema)), "field", _word(cursor, typed[1]), "}}")


def _configuration(cursor: Cursor) -> Iterator[Completion]:
    if cursor.role is not Role.CONFIG:
        return
    if typed := _MOCK_HEADER.search(cursor.line_before):
        yield from _offer(_function_names(cursor), "function", _word(cursor, typed[1]), "]")
    tables = _TABLE_HEADER.findall(cursor.source.text, 0, cursor.offset)
    if tables[-1:] == ["rules"] and (typed := _BARE_KEY.search(cursor.line_before)):
        yield from _offer({name: summary(name) for name in all_rules()}, "key", _word(cursor, typed[1]))


def _names(cursor: Cursor) -> Iterator[Completion]:
    node, action, agent = cursor.string, cursor.action, cursor.project.agent
    if node is None or agent is None:
        return
    names: dict[str, str] = {}
    if action and cursor.shape == "functions[].name":
        taken = {other["name"].text for other in cursor.nodes[1]} - {node.text}
        offered = {
            name: it
            for runtime in action.runtimes
            for name, it in runtime.offered.items()
            if name not in taken
        }
        names = {
            n: f"{it.method} {it.path}" if isinstance(it, Operation) else "MCP tool"
            for n, it in offered.items()
        }
    elif action and cursor.shape == "runtimes[].run_for_functions[]":
        taken = {other.text for other in cursor.nodes[-2]} - {node.text}
        names = {
            function.name: function.description for function in action.functions if function.name not in taken
        }
    elif cursor.role is Role.MANIFEST and cursor.shape == "composeExtensions[].commands[].id":
        names = {
            name: "" for action in agent.actions for runtime in action.runtimes for name in runtime.offered
        }
    elif cursor.keys[-1:] == ("verb",):
        names = _function_names(cursor)
    yield from _offer(names, "function", inside_quotes(node.span))


def _expectations(cursor: Cursor) -> Iterator[Completion]:
    agent, node = cursor.project.agent, cursor.node
    if cursor.role is not Role.EVALS or agent is None or node is None:
        return
    if cursor.string and cursor.shape.endswith("cuelight.functions[]"):
        yield from _offer(_function_names(cursor), "function", inside_quotes(node.span))
    elif cursor.string and cursor.shape.endswith("cuelight.capabilities[]"):
        yield from _offer({c.name: "" for c in agent.capabilities}, "value", inside_quotes(node.span))
    elif cursor.on_key and node.key_span and cursor.keys[-3:-1] == ("cuelight", "arguments"):
        expected = {name.text for name in cursor.nodes[-3]["functions"]}
        for function in agent.functions:
            if function.name in expected:
                yield from _offer(
                    _described(fields(function.input_schema)), "field", inside_quotes(node.key_span)
                )


def _files(cursor: Cursor) -> Iterator[Completion]:
    node, endings = cursor.string, _FILE_TYPES.get(cursor.shape)
    if node is None or endings is None:
        return
    if cursor.shape == "runtimes[].spec.url" and cursor.nodes[2]["type"].text != "OpenApi":
        return
    base = cursor.project.package if cursor.shape.startswith("capabilities") else cursor.source.path.parent
    found = _files_under(base, endings)
    found.pop(cursor.source.path.name, None)
    yield from _offer(found, "file", inside_quotes(node.span))


def _refs(cursor: Cursor) -> Iterator[Completion]:
    if cursor.role is Role.OPENAPI and cursor.string and cursor.keys[-1:] == ("$ref",):
        root = cursor.nodes[0]
        groups = {f"components/{name}": group for name, group in root["components"].members.items()}
        groups["definitions"] = root["definitions"]
        pointers = {f"#/{group}/{name}": "" for group, holder in groups.items() for name in holder.members}
        yield from _offer(pointers, "value", inside_quotes(cursor.string.span))


def _response_paths(cursor: Cursor) -> Iterator[Completion]:
    node, function = cursor.string, _enclosing_function(cursor)
    if node is None or function is None:
        return
    if node is results_path(function):
        paths = {"$": function.output_schema or {}, **dict(_paths("$", function.output_schema or {}))}
        paths = {path: schema for path, schema in paths.items() if fields(each_item(schema))}
    elif cursor.keys[-3:-1] == ("response_semantics", "properties"):
        paths = dict(_paths("$", result_schema(function)))
    else:
        return
    yield from _offer(_described(paths), "field", inside_quotes(node.span))


def _bindings(cursor: Cursor) -> Iterator[Completion]:
    node, agent = cursor.string, cursor.project.agent
    typed = _BINDING.search(cursor.line_before[-300:])
    if node is None or agent is None or typed is None:
        return
    holders = (function for function in agent.functions if function.card and cursor.is_in(function.card.span))
    scope = next(filter(None, (scope_at(function, node) for function in holders)), None)
    if scope:
        first, _, rest = typed[1].partition(".")
        start, way = {"$root": (scope.root, rest), "$data": (scope.data, rest)}.get(
            first, (scope.data, typed[1])
        )
        names = _described(fields(at_path(start, f"$.{way}".rstrip("."))))
        if not typed[1]:
            names |= {
                "$root": "the card's whole data",
                "$data": "the data here",
                "$index": "the place in $data",
            }
        yield from _offer(names, "field", _word(cursor, typed[2]))


def _offer(details: Mapping[str, str], kind: Kind, replaces: Span, closing: str = "") -> Iterable[Completion]:
    if replaces.source.text[replaces.end : replaces.end + 20].lstrip(" ").startswith(closing[:1]):
        closing = ""
    labels = list(details)
    if len(labels) > MOST_COMPLETIONS:
        typed = replaces.text.casefold()
        labels = nsmallest(MOST_COMPLETIONS, labels, key=lambda label: _distance(label.casefold(), typed))
    return (Completion(label, kind, details[label][:200], replaces, closing) for label in labels)


def _distance(label: str, typed: str) -> int:
    return 0 if label.startswith(typed) else 1 if typed in label else 2


def _word(cursor: Cursor, typed: str) -> Span:
    rest = _REST_OF_WORD.match(cursor.source.text, cursor.offset)
    return Span(cursor.source, cursor.offset - len(typed), rest.end() if rest else cursor.offset)


def _function_names(cursor: Cursor) -> dict[str, str]:
    agent = cursor.project.agent
    return {function.name: function.description for function in agent.functions} if agent else {}


def _enclosing_function(cursor: Cursor) -> Function | None:
    agent = cursor.project.agent
    around: set[Node | None] = set(cursor.nodes)
    return (
        next((f for f in agent.functions if f.declaration in around or f.card in around), None)
        if agent
        else None
    )


def _described(schemas: Mapping[str, Schema]) -> dict[str, str]:
    return {
        name: " · ".join(str(schema[key]) for key in ("type", "description") if key in schema)
        for name, schema in schemas.items()
        if isinstance(schema, dict)
    }


def _paths(prefix: str, schema: Schema, depth: int = 3) -> Iterator[tuple[str, Schema]]:
    for name, member in fields(schema).items() if depth else ():
        path = f"{prefix}.{name}" if name.isidentifier() else f"{prefix}['{name}']"
        yield path, member
        yield from _paths(path, member, depth - 1)


def _files_under(base: Path, endings: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for folder, subfolders, names in os.walk(base):
        subfolders[:] = sorted(name for name in subfolders if not is_skipped(name))
        wanted = (Path(folder, name) for name in sorted(names) if name.lower().endswith(endings))
        found |= {path.relative_to(base).as_posix(): "" for path in wanted}
        if len(found) >= _MOST_FILES:
            break
    return found
