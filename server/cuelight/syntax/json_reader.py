"""Reads JSON as people type it: each mistake is reported once, and the rest of the tree survives."""

import json
import re

from cuelight.syntax.source import LINE_BREAK, Edit, Source, Span
from cuelight.syntax.tree import (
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
)

# A string never runs past its line, so that one lost quote does not turn the rest of the file inside out.
_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:
      (?P<string>"(?:[^"\\\r\n]++|\\[^\r\n])*+")
    | (?P<mark>[{}\[\],:])
    | (?P<unclosed>"[^\r\n]*+)
    | (?P<variable>\$\{\{\ *+\w++\ *+\}\})
    | (?P<comment>//[^\r\n]*+|/\*(?s:.*?)(?:\*/|\Z))
    | (?P<misquoted>'[^'\r\n]*+'|[“”][^“”"\r\n]*+[“”"])
    | (?P<blank>[^\S \t\r\n]++|[\u200b\ufeff]++)
    | (?P<word>[^\s{}\[\],:"]++)
    | (?P<end>\Z))""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,300})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_COLON_AHEAD = re.compile(r"[ \t]*:")
_INDENT = re.compile(r"[ \t]*")
_WORDS: dict[str, Json] = {"true": True, "false": False, "null": None}
_KEY_KINDS = ("string", "unclosed", "misquoted", "word")
_VALUE_KINDS = (*_KEY_KINDS, "variable", "{", "[")


def read_json(source: Source) -> Document:
    reader = _Reader(source, trust_indentation=False)
    document = reader.read()
    if not reader.unbalanced:
        return document
    # Brackets alone place a lost one at the end of the file; the indentation says where it belongs.
    by_indentation = _Reader(source, trust_indentation=True).read()
    return by_indentation if len(by_indentation.problems) <= len(document.problems) else document


class _Reader:
    def __init__(self, source: Source, *, trust_indentation: bool) -> None:
        self.source = source
        self.text = source.text
        self.trust_indentation = trust_indentation
        self.tokens = _TOKEN.finditer(source.text)
        self.kind = ""
        self.start = self.end = self.previous_end = 0
        self.problems: list[Problem] = []
        self.duplicates: list[DuplicateKey] = []
        self.templated: list[Node] = []
        self.closers: list[str] = []
        self.nodes = 0
        self.unbalanced = False
        self.quiet_until = self.hushed_until = -1

    def read(self) -> Document:
        try:
            self.advance()
            if self.kind == "end":
                self.report(0, 0, "The file is empty, but it must hold a JSON value.")
            root = self.value()
        except PastLimit as past:
            return past.document(Span(self.source, self.start, self.end))
        if self.kind != "end":
            self.unbalanced = True
            self.report(self.start, self.end, "The JSON value has ended, so nothing more may follow.")
        problems, duplicates = tuple(self.problems), tuple(self.duplicates[:MAX_PROBLEMS])
        return Document(self.source, root, problems, duplicates, templated=tuple(self.templated))

    def advance(self) -> None:
        self.previous_end = self.end
        for token in self.tokens:
            kind = token.lastgroup or ""
            self.start, self.end = token.span(kind)
            if kind == "comment":
                self.report(self.start, self.end, "JSON does not allow comments.", "")
            elif kind == "blank":
                code = f"U+{ord(self.text[self.start]):04X}"
                self.report(
                    self.start, self.end, f"JSON does not allow the invisible character {code} here.", " "
                )
            else:
                self.kind = self.text[self.start] if kind == "mark" else kind
                return

    def report(self, start: int, end: int, message: str, mend: str | None = None) -> None:
        if start > self.quiet_until and len(self.problems) < MAX_PROBLEMS:
            span = Span(self.source, start, end)
            self.problems.append(Problem(span, message, None if mend is None else Edit(span, mend)))
            self.quiet_until = max(end - 1, start)

    def report_missing(self, mark: str, message: str, offer: bool = True) -> None:
        """Underline the last character before the gap."""
        start = max(self.previous_end - 1, 0)
        mend = self.text[start : self.previous_end] + mark if offer else None
        self.report(start, self.previous_end, message, mend)

    def hush_line(self) -> None:
        """Whatever else is odd on this line follows from the mistake just reported."""
        if self.start > self.hushed_until:
            line_end = LINE_BREAK.search(self.text, self.start)
            self.hushed_until = line_end.start() if line_end else len(self.text)
        self.quiet_until = self.hushed_until

    def value(self) -> Node:
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise PastLimit(TOO_MANY_NODES)
        if self.kind in ("{", "["):
            return self.container()
        if self.kind not in _VALUE_KINDS:
            return self.missing_value()
        node = Node(self.source, self.start, self.end, self.scalar())
        if type(node.value) is str and may_hold_placeholder(node.value):
            self.templated.append(node)
        self.advance()
        return node

    def missing_value(self) -> Node:
        self.report_missing("", "A value is missing after this.", offer=False)
        return Node(self.source, self.previous_end, self.previous_end, None)

    def scalar(self) -> Json:
        written = self.text[self.start : self.end]
        if self.kind == "string":
            return written[1:-1] if "\\" not in written and written.isprintable() else self.unescape(written)
        if self.kind == "variable":
            return written
        if self.kind == "unclosed":
            self.report(self.start, self.end, "This string has no closing quote on its line.")
            return written[1:].rstrip(", \t")
        if self.kind == "misquoted":
            mend = json.dumps(written[1:-1], ensure_ascii=False) if "\\" not in written else None
            self.report(self.start, self.end, 'JSON strings take straight double quotes (").', mend)
            return written[1:-1]
        if written in _WORDS:
            return _WORDS[written]
        if _NUMBER.fullmatch(written):
            return json.loads(written)
        if written.lower() in _WORDS:
            self.report(self.start, self.end, f"JSON spells this {written.lower()}.", written.lower())
            return _WORDS[written.lower()]
        self.report(self.start, self.end, "This is not a JSON value. Text needs double quotes around it.")
        self.hush_line()
        return written

    def unescape(self, written: str) -> str:
        try:
            return str(json.loads(written))
        except json.JSONDecodeError as error:
            at = self.start + error.pos
            if self.text[at] < " ":
                escape = json.dumps(self.text[at])[1:-1]
                self.report(at, at + 1, f"Inside a JSON string, write this character as {escape}.", escape)
            else:
                at = self.text.rindex("\\", self.start, at + 1)
                self.report(at, at + 2, r"This is not a JSON escape. A backslash itself is written \\.")
            return written[1:-1]

    def container(self) -> Node:
        if len(self.closers) >= MAX_DEPTH:
            raise PastLimit(TOO_DEEP)
        is_object = self.kind == "{"
        closer = "}" if is_object else "]"
        node = Node(self.source, self.start, self.end, {} if is_object else [])
        indent = self.indentation(self.start)[0] if self.trust_indentation else -1
        self.closers.append(closer)
        self.advance()
        comma, after_entry, entry_end = -1, False, self.previous_end
        while not self.at_end_of(closer, indent):
            if self.kind == "," and after_entry:
                comma, after_entry = self.start, False
                self.advance()
            elif self.kind in (_KEY_KINDS if is_object else _VALUE_KINDS):
                if after_entry:
                    self.missing_comma()
                if is_object:
                    self.member(node.value)
                else:
                    node.value.append(self.value())
                comma, after_entry, entry_end = -1, True, self.previous_end
            else:
                self.skip_stray()
        self.closers.pop()
        if self.kind == closer and not self.outdented(indent, closing=True):
            if comma >= 0:
                self.report(comma, comma + 1, f'JSON does not allow a comma before "{closer}".', "")
            self.advance()
        else:
            self.unbalanced = True
            opened = f'"{self.text[node.start]}" on line {node.span.line}'
            message = f'A "{closer}" is missing here, to close the {opened}.'
            self.report(entry_end - 1, entry_end, message, self.text[entry_end - 1] + closer)
            # A comma that was taken as ours belongs to the parent, which must not miss it.
            self.quiet_until = max(self.quiet_until, comma)
        node.end = max(self.previous_end, node.end)
        return node

    def at_end_of(self, closer: str, indent: int) -> bool:
        kind = self.kind
        if kind in ("}", "]"):
            return kind in self.closers and not self.is_surplus(indent)
        if kind == "end" or (
            self.trust_indentation and kind != "," and self.outdented(indent, closing=False)
        ):
            return True
        if closer == "]":
            return kind == "string" and "}" in self.closers and bool(_COLON_AHEAD.match(self.text, self.end))
        return kind == "{" and self.closers[-2:-1] == ["]"]

    def indentation(self, offset: int) -> tuple[int, bool]:
        """The indentation of an offset's line, and whether the offset is the first thing on it."""
        line_start = self.source.line_starts[self.source.line_of(offset)]
        blank = _INDENT.match(self.text, line_start)
        assert blank
        return len(blank.group().expandtabs(4)), blank.end() == offset

    def outdented(self, indent: int, *, closing: bool) -> bool:
        if not self.trust_indentation:
            return False
        own, leads = self.indentation(self.start)
        return leads and (own < indent if closing else own <= indent)

    def is_surplus(self, indent: int) -> bool:
        if not self.trust_indentation:
            return False
        own, leads = self.indentation(self.start)
        return leads and own > indent

    def missing_comma(self) -> None:
        if "\n" in self.text[self.previous_end : self.start] or self.kind != "word":
            self.report_missing(",", "A comma is missing after this.")
        else:
            message = r"A string ends just before this. A quote inside a string is written \"."
            self.report(self.start, self.end, message)
            self.hush_line()

    def skip_stray(self) -> None:
        self.unbalanced |= self.kind != ","
        mend = "" if self.kind == "," else None
        if self.kind in ("}", "]") and self.problems and self.problems[-1].fix is None:
            self.quiet_until = self.start  # The mistake just before it has taken its opening bracket.
        self.report(self.start, self.end, f'"{self.text[self.start : self.end]}" does not belong here.', mend)
        if self.kind in ("{", "["):
            self.value()
        else:
            self.advance()

    def member(self, members: dict[str, Node]) -> None:
        key_start, key_end = self.start, self.end
        if self.kind == "word":
            name = self.text[key_start:key_end]
            mend = (
                json.dumps(name) if name.isidentifier() and _COLON_AHEAD.match(self.text, key_end) else None
            )
            self.report(key_start, key_end, "A key needs double quotes around it.", mend)
        else:
            name = self.scalar()
        self.advance()
        if self.kind == ":":
            self.advance()
        else:
            self.report_missing(":", "A colon is missing after this key.", self.kind in _VALUE_KINDS)
            self.hush_if_same_line()
        if self.kind == "string" and _COLON_AHEAD.match(self.text, self.end):
            node = self.missing_value()
        else:
            node = self.value()
        node.key_start, node.key_end = key_start, key_end
        if name in members and (first := members[name].key_span):
            self.duplicates.append(DuplicateKey(name, first, Span(self.source, key_start, key_end)))
        members[name] = node

    def hush_if_same_line(self) -> None:
        if "\n" not in self.text[self.previous_end : self.start]:
            self.hush_line()
