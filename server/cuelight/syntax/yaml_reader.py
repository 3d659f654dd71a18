"""Reads YAML from libyaml's events, typing scalars by YAML 1.2 and keeping every key a string."""

import re
from collections.abc import Iterator

import yaml
from attrs import evolve

from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import (
    MAX_ALIASED_NODES,
    MAX_DEPTH,
    MAX_NODES,
    MAX_PROBLEMS,
    TOO_DEEP,
    TOO_MANY_NODES,
    Document,
    DuplicateKey,
    Json,
    Node,
    PastLimit,
    Problem,
    may_hold_placeholder,
    refused,
)

# Private-use stand-ins of the same length keep every offset. Without them a placeholder's braces would
# open a mapping inside [...], and libyaml would break lines where editors and YAML 1.2 do not.
_HIDDEN, _STAND_INS = "{}\x85\u2028\u2029", "\uf8e0\uf8e1\uf8e2\uf8e3\uf8e4"
_MASK, _UNMASK = str.maketrans(_HIDDEN, _STAND_INS), str.maketrans(_STAND_INS, _HIDDEN)
_NEEDS_MASK = re.compile(r"\$\{\{[^{}\r\n]*\}\}|[\x85\u2028\u2029]")

_WORDS: dict[str, Json] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"[-+]?(?:(?P<whole>[0-9]{1,300})|(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_ODD_BLANK = re.compile(r"(?:^ *-?|:)([^\S \t\r\n])", re.MULTILINE)
_ADVICE = {
    "mapping values are not allowed": "Check the indentation, or put quotes around text that holds a colon.",
    "did not find expected key": "Check the indentation, and the quotes on the line above.",
    "cannot start any token": "Indent with spaces, and put quotes around text that starts with @ or `.",
    "tab character": "Indent with spaces, not tabs.",
    "unexpected end of stream": "A closing quote is missing.",
}


class _Unreadable(Exception):
    def __init__(self, message: str, start: int, end: int) -> None:
        self.message, self.start, self.end = message, start, end


def read_yaml(source: Source) -> Document:
    text = _NEEDS_MASK.sub(lambda found: found.group().translate(_MASK), source.text)
    try:
        return _Reader(source, text).read()
    except _Unreadable as error:
        problem = Problem(Span(source, error.start, error.end), error.message)
    # libyaml stops at its first error. Most are confined to a line, so read the rest without that line.
    line = source.line_of(problem.span.start)
    start, length = source.line_starts[line], len(source.line_text(line))
    try:
        rest = _Reader(source, text[:start] + " " * length + text[start + length :]).read()
    except _Unreadable:
        return refused(problem)
    return evolve(rest, problems=(problem,))


class _Reader:
    def __init__(self, source: Source, text: str) -> None:
        self.source = source
        self.text = text
        self.events: Iterator[yaml.Event] = iter(())
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        """Each finished anchor with its size and height, as if its aliases were written out."""
        self.duplicates: list[DuplicateKey] = []
        self.templated: list[Node] = []
        self.nodes = self.aliased_nodes = self.deepest = self.at = 0

    def read(self) -> Document:
        if control := _CONTROL.search(self.text):
            code = f"U+{ord(control.group()):04X}"
            raise _Unreadable(f"YAML does not allow the character {code}.", *control.span())
        self.events = yaml.parse(self.text, Loader=yaml.CSafeLoader)
        try:
            root = self.only_document()
        except PastLimit as past:
            return past.document(Span(self.source, self.at, self.at + 1))
        except yaml.MarkedYAMLError as error:
            if "nesting depth" in (error.problem or ""):
                return PastLimit(TOO_DEEP).document(Span(self.source, self.at, self.at + 1))
            raise self.explained(error) from error
        except UnicodeError as error:
            raise _Unreadable(
                "This is not valid YAML: an escape names no character.", self.at, self.at + 1
            ) from error
        duplicates = tuple(self.duplicates[:MAX_PROBLEMS])
        return Document(self.source, root, (), duplicates, templated=tuple(self.templated))

    def only_document(self) -> Node:
        next(self.events)
        if isinstance(next(self.events), yaml.StreamEndEvent):
            return Node(self.source, 0, 0, None)
        root = self.node(next(self.events), 0)
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                start = _offsets(event)[0]
                raise _Unreadable(
                    "The file holds a second YAML document, but may have only one.", start, start + 1
                )
        return root

    def explained(self, error: yaml.MarkedYAMLError) -> _Unreadable:
        problem = error.problem or "it cannot be read"
        # An unfinished key or quote is noticed lines later than where it starts.
        unfinished = "simple key" in (error.context or "") or "end of stream" in problem
        mark = error.context_mark if unfinished and error.context_mark else error.problem_mark
        start = min(mark.index if mark else 0, len(self.text.rstrip()))
        line = self.source.line_of(start)
        end = self.source.line_starts[line] + len(self.source.line_text(line))
        advice = next((f" {advice}" for sign, advice in _ADVICE.items() if sign in problem), "")
        # The parser stumbles on the line after such a space as often as on its own.
        if blank := _ODD_BLANK.search(self.text, self.source.line_starts[max(line - 1, 0)], end):
            message = (
                f"YAML does not take the invisible character U+{ord(blank[1]):04X} for a space. Type a space."
            )
            return _Unreadable(message, *blank.span(1))
        return _Unreadable(f"This is not valid YAML: {problem}.{advice}", start, max(start, end))

    def node(self, event: yaml.Event, depth: int) -> Node:
        start, end = _offsets(event)
        self.at = start
        if isinstance(event, yaml.AliasEvent):
            return self.alias(str(event.anchor), start, end, depth)
        nodes_before, deepest_before = self.nodes, self.deepest
        self.deepest = depth
        self.count(1, depth)
        if isinstance(event, yaml.ScalarEvent):
            node = self.scalar(event, start, end)
        else:
            node = self.collection(event, start, depth)
        if anchor := getattr(event, "anchor", None):
            self.anchors[anchor] = node, self.nodes - nodes_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return node

    def count(self, nodes: int, depth: int) -> None:
        self.nodes += nodes
        if self.nodes > MAX_NODES:
            raise PastLimit(TOO_MANY_NODES)
        if depth > MAX_DEPTH:
            raise PastLimit(TOO_DEEP)

    def scalar(self, event: yaml.ScalarEvent, start: int, end: int) -> Node:
        text = _text(event)
        if event.style in ("|", ">"):
            end = start + len(self.text[start:end].rstrip())
        node = Node(self.source, start, end, _typed(text) if event.implicit[0] else text)
        if may_hold_placeholder(text):
            self.templated.append(node)
        return node

    def alias(self, name: str, start: int, end: int, depth: int) -> Node:
        if name not in self.anchors:
            raise _Unreadable(
                f'The alias "*{name}" must come after the whole of the value that it names.', start, end
            )
        target, size, height = self.anchors[name]
        self.aliased_nodes += size
        if self.aliased_nodes > MAX_ALIASED_NODES:
            raise PastLimit(
                f"Aliases expand to more than {MAX_ALIASED_NODES:,} values, which is past Cuelight's limit."
            )
        self.deepest = max(self.deepest, depth + height)
        self.count(size, depth + height)
        node = Node(self.source, start, end, target.value)
        if may_hold_placeholder(node.text):
            self.templated.append(node)
        return node

    def collection(self, opening: yaml.Event, start: int, depth: int) -> Node:
        is_mapping = isinstance(opening, yaml.MappingStartEvent)
        node = Node(self.source, start, start, {} if is_mapping else [])
        inherited: dict[str, Node] = {}
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            if is_mapping:
                child = self.member(event, node.value, inherited, depth + 1)
            else:
                node.value.append(child := self.node(event, depth + 1))
            node.end = child.end
        if getattr(opening, "flow_style", False):
            node.end = _offsets(event)[1]
        if inherited:
            node.value = inherited | node.value
        return node

    def member(
        self, key: yaml.Event, members: dict[str, Node], inherited: dict[str, Node], depth: int
    ) -> Node:
        key_start, key_end = _offsets(key)
        if isinstance(key, yaml.ScalarEvent) and not key.anchor:
            name = _text(key)
        else:
            written = self.node(key, depth)
            if written.is_object or written.is_array:
                message = "A key must be plain text. Put quotes around a value that starts with { or [."
                raise _Unreadable(message, written.start, written.end)
            name = str(written.value)
        child = self.node(next(self.events), depth)
        child.key_start, child.key_end = key_start, key_end
        if name == "<<":
            for merged in child.items or [child]:
                inherited.update(merged.members | inherited)
            return child
        if name in members and (first := members[name].key_span):
            self.duplicates.append(DuplicateKey(name, first, Span(self.source, key_start, key_end)))
        members[name] = child
        return child


def _offsets(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index


def _text(event: yaml.ScalarEvent) -> str:
    text: str = event.value
    return text if text.isascii() else text.translate(_UNMASK)


def _typed(text: str) -> Json:
    if text in _WORDS:
        return _WORDS[text]
    if number := _NUMBER.fullmatch(text):
        return int(text) if number["whole"] else float(text)
    return text
