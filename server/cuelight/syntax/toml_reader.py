"""Reads TOML with tomllib, which gives no places, and then finds the places in the validated text."""

import re
import tomllib

from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import MAX_DEPTH, TOO_DEEP, Document, Json, Node, PastLimit, Problem, refused

_TOKEN = re.compile(
    r'''(?:\s++|\#[^\n]*+)*+(
      """(?:[^"\\]++|\\(?s:.)|"(?!""))*+"{3,5} | \'\'\'(?s:.*?)'{3,5}
    | "(?:[^"\\]++|\\.)*+" | '[^']*+' | [\w+:-]++ | \S | \Z)''',
    re.VERBOSE,
)
_BARE_VALUE_TAIL = re.compile(r"[^,\]}#\r\n]*")
_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")


def read_toml(source: Source) -> Document:
    try:
        root = _nodes(source, tomllib.loads(source.text), 0)
    except (PastLimit, RecursionError):
        return PastLimit(TOO_DEEP).document(Span(source, 0, 1))
    except ValueError as error:
        place = _POSITION.search(str(error))
        start = (
            source.offset(int(place[1]) - 1, int(place[2]) - 1) if place and place[1] else len(source.text)
        )
        span = Span(source, start, min(start + 1, len(source.text)))
        return refused(Problem(span, f"This is not valid TOML: {_POSITION.sub('', str(error))}."))
    _Locator(source.text).locate(root)
    return Document(source, root)


def _nodes(source: Source, value: Json, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise PastLimit(TOO_DEEP)
    if isinstance(value, dict):
        value = {key: _nodes(source, member, depth + 1) for key, member in value.items()}
    elif isinstance(value, list):
        value = [_nodes(source, item, depth + 1) for item in value]
    elif not isinstance(value, str | int | float):
        value = value.isoformat()
    return Node(source, 0, 0, value)


class _Locator:
    def __init__(self, text: str) -> None:
        self.text = text
        self.token = ""
        self.start = self.end = self.previous_end = 0
        self.tables_seen: dict[Node, int] = {}
        """For each array of tables, how many of its headers have been passed."""
        self.advance()

    def advance(self) -> None:
        found = _TOKEN.match(self.text, self.end)
        assert found
        self.previous_end = self.end
        self.token, (self.start, self.end) = found[1], found.span(1)

    def locate(self, root: Node) -> None:
        table = root
        while self.token:
            if self.token == "[":
                table = self.header(root)
            else:
                self.pair(table)
            table.end = self.previous_end
        root.end = len(self.text)

    def header(self, root: Node) -> Node:
        start = self.start
        while self.token == "[":
            self.advance()
        table = self.key(root)
        if table.is_array:
            array, index = table, self.tables_seen.get(table, 0)
            self.tables_seen[array] = index + 1
            table = array[index]
            table.key_start, table.key_end = start, self.previous_end
        table.start = start
        while self.token == "]":
            self.advance()
        return table

    def key(self, table: Node) -> Node:
        while True:
            name = next(iter(tomllib.loads(f"{self.token} = 0")))
            node = table[name]
            if node.key_start < 0:
                node.start, node.end = node.key_start, node.key_end = self.start, self.end
            self.advance()
            if self.token != ".":
                return node
            self.advance()
            table = node[self.tables_seen[node] - 1] if node.is_array else node

    def pair(self, table: Node) -> None:
        node = self.key(table)
        self.advance()
        self.value(node)

    def value(self, node: Node) -> None:
        node.start = self.start
        if self.token in ("[", "{"):
            items = iter(node.items)
            self.advance()
            while self.token not in ("]", "}"):
                if self.token == ",":
                    self.advance()
                elif node.is_array:
                    self.value(next(items))
                else:
                    self.pair(node)
        elif self.token[0] not in "\"'" and (tail := _BARE_VALUE_TAIL.match(self.text, self.end)):
            self.end += len(tail.group().rstrip())
        node.end = self.end
        self.advance()
