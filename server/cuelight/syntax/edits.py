"""Edits to JSON that keep the file's indentation and line ends. The first two also serve YAML and TOML."""

import json
import re

from cuelight.syntax.source import Edit, Source, Span
from cuelight.syntax.tree import Json, Node

_FIRST_INDENT = re.compile(r'^([ \t]+)["{\[]', re.MULTILINE)
_SAFE_UNQUOTED = re.compile(r"[A-Za-z_][\w./-]*")


def replace_text(node: Node, text: str) -> Edit:
    return _replace_token(node.span, text)


def rename_key(member: Node, name: str) -> Edit:
    assert member.key_span
    return _replace_token(member.key_span, name)


def replace_value(node: Node, value: Json) -> Edit:
    """On one line if the old value was."""
    source = node.source
    if source.line_of(node.start) == source.line_of(node.end):
        return Edit(node.span, json.dumps(value, ensure_ascii=False))
    return Edit(node.span, _indented(source, value, source.newline + _indent(source, node.start)))


def add_member(holder: Node, name: str, value: Json, *, first: bool = False) -> Edit:
    return _insert(holder, f"{json.dumps(name, ensure_ascii=False)}: ", value, first)


def append_item(array: Node, value: Json) -> Edit:
    return _insert(array, "", value, first=False)


def remove_child(holder: Node, child: Node) -> Edit:
    """Remove a member or an item, with its comma."""
    siblings = _in_order(holder)
    index = siblings.index(child)
    if index > 0:
        return Edit(Span(holder.source, siblings[index - 1].end, child.end), "")
    if len(siblings) > 1:
        return Edit(Span(holder.source, _start(child), _start(siblings[1])), "")
    return Edit(Span(holder.source, holder.start + 1, holder.end - 1), "")


def _replace_token(span: Span, text: str) -> Edit:
    if span.text.startswith("'") and "'" not in text and text.isprintable():
        return Edit(span, f"'{text}'")
    if span.text[:1].isalpha() and span.path.suffix != ".json" and _SAFE_UNQUOTED.fullmatch(text):
        return Edit(span, text)
    return Edit(span, json.dumps(text, ensure_ascii=False))


def _insert(holder: Node, prefix: str, value: Json, first: bool) -> Edit:
    source, siblings = holder.source, _in_order(holder)
    if not siblings:
        outer = source.newline + _indent(source, holder.start)
        inner = outer + _unit(source)
        entry = prefix + _indented(source, value, inner)
        return Edit(Span(source, holder.start + 1, holder.end - 1), inner + entry + outer)
    neighbour = siblings[0 if first else -1]
    if source.line_of(_start(neighbour)) == source.line_of(holder.start):
        gap, entry = " ", prefix + json.dumps(value, ensure_ascii=False)
    else:
        gap = source.newline + _indent(source, _start(neighbour))
        entry = prefix + _indented(source, value, gap)
    at = _start(neighbour) if first else neighbour.end
    return Edit(Span(source, at, at), f"{entry},{gap}" if first else f",{gap}{entry}")


def _indented(source: Source, value: Json, line_start: str) -> str:
    return json.dumps(value, indent=_unit(source), ensure_ascii=False).replace("\n", line_start)


def _unit(source: Source) -> str:
    found = _FIRST_INDENT.search(source.text)
    return found[1] if found else "  "


def _in_order(holder: Node) -> list[Node]:
    return sorted((child for _, child in holder.children()), key=_start)


def _start(child: Node) -> int:
    return child.key_start if child.key_start >= 0 else child.start


def _indent(source: Source, offset: int) -> str:
    line = source.line_text(source.line_of(offset))
    return line[: len(line) - len(line.lstrip(" \t"))]
