"""A file's text, places in it, and the one line index that converts them."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from attrs import field, frozen

# Editors break lines at these three only; str.splitlines also breaks at U+2028 and others.
LINE_BREAK = re.compile(r"\r\n|\r|\n")

# The protocol's position encodings, as a codec and the bytes in one unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@frozen(eq=False)
class Source:
    """One version of one file, without its byte order mark. Offsets count code points."""

    path: Path
    text: str = field(repr=False)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_BREAK.finditer(self.text))]

    @property
    def newline(self) -> str:
        """The line end that new text should use."""
        found = LINE_BREAK.search(self.text)
        return found.group() if found else "\n"

    def line_text(self, line: int) -> str:
        starts = self.line_starts
        end = starts[line + 1] if line + 1 < len(starts) else len(self.text)
        return self.text[starts[line] : end].rstrip("\r\n")

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def position(self, offset: int, encoding: str = "utf-32") -> tuple[int, int]:
        """The line and column of an offset, both from 0."""
        line = self.line_of(offset)
        if self.text.isascii():  # Known at once, which matters in a minified file's one long line.
            return line, offset - self.line_starts[line]
        codec, width = _UNITS[encoding]
        return line, len(self.text[self.line_starts[line] : offset].encode(codec, "surrogatepass")) // width

    def offset(self, line: int, column: int, encoding: str = "utf-32") -> int:
        """The offset of a position. One past the end of a line or of the text is moved back to it."""
        if line >= len(self.line_starts):
            return len(self.text)
        codec, width = _UNITS[encoding]
        before = self.line_text(line).encode(codec, "replace")[: column * width]
        return self.line_starts[line] + len(before.decode(codec, "ignore"))


@frozen
class Span:
    source: Source
    start: int
    end: int

    @property
    def path(self) -> Path:
        return self.source.path

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        """The first line, counted from 1 as people do."""
        return self.source.line_of(self.start) + 1

    def holds(self, offset: int) -> bool:
        return self.start <= offset <= self.end


@frozen
class Edit:
    """Puts `text` in the place of `span`. A file that does not exist yet is an empty Source."""

    span: Span
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that do not overlap. Insertions at one place keep their order."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.span.start, edit.span.end)):
        pieces += [text[done : edit.span.start], edit.text]
        done = edit.span.end
    return "".join([*pieces, text[done:]])
