"""The tree that every reader produces."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final, Literal, TypeAlias

from attrs import frozen

from cuelight.syntax.source import Edit, Source, Span

Json: TypeAlias = Any
Schema: TypeAlias = dict[str, Any]

MAX_DEPTH: Final = 100
MAX_NODES: Final = 2_000_000
MAX_ALIASED_NODES: Final = 200_000
MAX_EXPANDED_CHARACTERS: Final = 25_000_000
MAX_PROBLEMS: Final = 25

TOO_DEEP: Final = f"Values are nested more than {MAX_DEPTH} deep here, which is past Cuelight's limit."
TOO_LONG_EXPANDED: Final = (
    f"Placeholders expand this file to more than {MAX_EXPANDED_CHARACTERS:,} characters, "
    "which is past Cuelight's limit."
)
TOO_MANY_NODES: Final = f"The file has more than {MAX_NODES:,} values, which is past Cuelight's limit."


@frozen
class Placeholder:
    """One `${{NAME}}`, `$[file('name')]` or `[[name]]`, as written."""

    kind: Literal["variable", "file", "key"]
    name: str
    span: Span
    name_span: Span
    resolved: bool
    problem: str = ""
    """Why the toolkit rejects a file call's form. A call with a good form has a Reference instead."""


@frozen
class Expansion:
    """How a value with placeholders came to be."""

    written: str
    revealed: Json
    """What the toolkit would package, private values included. Measure or send it, but never show it."""
    unresolved: bool
    includes: tuple[Source, ...] = ()


class Node:
    """A value and its place.

    Indexing never raises: `node["a"]["b"]` gives an absent node, which is false and stands at its
    nearest present parent. Text is expanded, but variables that are private or have no value stay as
    `${{NAME}}`, so `value` and `text` are always safe to show. YAML aliases share their children.
    """

    __slots__ = ("end", "expansion", "key_end", "key_start", "source", "start", "value")

    def __init__(self, source: Source, start: int, end: int, value: Json) -> None:
        self.source = source
        self.start = start
        self.end = end
        self.value = value
        """A dict or list of nodes, or a scalar."""
        self.key_start = self.key_end = -1
        self.expansion: Expansion | None = None

    def __repr__(self) -> str:
        return f"Node({self.source.path.name}:{self.start}, {self.span.text[:40]!r})"

    def __getitem__(self, key: str | int) -> "Node":
        value = self.value
        if type(value) is dict and key in value:
            return value[key]  # type: ignore[no-any-return]
        if type(value) is list and isinstance(key, int) and 0 <= key < len(value):
            return value[key]  # type: ignore[no-any-return]
        head = self.head
        return Absent(self.source, head.start, head.end, None)

    def __iter__(self) -> Iterator["Node"]:
        return iter(self.items)

    @property
    def is_object(self) -> bool:
        return type(self.value) is dict

    @property
    def is_array(self) -> bool:
        return type(self.value) is list

    @property
    def members(self) -> dict[str, "Node"]:
        """An object's members; empty for anything else."""
        return self.value if type(self.value) is dict else {}

    @property
    def items(self) -> list["Node"]:
        """An array's items; empty for anything else."""
        return self.value if type(self.value) is list else []

    @property
    def text(self) -> str:
        """A string's text; empty for anything else."""
        return self.value if type(self.value) is str else ""

    @property
    def revealed(self) -> str:
        """`text` with private values filled in. Measure or send it, but never show it."""
        revealed = self.expansion.revealed if self.expansion else self.value
        return revealed if type(revealed) is str else ""

    @property
    def unresolved(self) -> bool:
        """Whether a placeholder in this value could not be filled, so that its final form is unknown."""
        return self.expansion is not None and self.expansion.unresolved

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    @property
    def key_span(self) -> Span | None:
        return Span(self.source, self.key_start, self.key_end) if self.key_start >= 0 else None

    @property
    def head(self) -> Span:
        """The token to underline: a scalar itself, or else its key, or else its first character."""
        if type(self.value) not in (dict, list):
            return self.span
        return self.key_span or Span(self.source, self.start, min(self.start + 1, self.end))

    def plain(self, *, revealed: bool = False) -> Json:
        value = self.value
        if type(value) is dict:
            return {key: child.plain(revealed=revealed) for key, child in value.items()}
        if type(value) is list:
            return [child.plain(revealed=revealed) for child in value]
        return self.expansion.revealed if revealed and self.expansion else value

    def children(self) -> Iterator[tuple[str | int, "Node"]]:
        yield from self.members.items()
        yield from enumerate(self.items)

    def relocate(self, span: Span) -> None:
        """Put a whole tree at one place, when it was read from text that is no file of the project."""
        for node in self.walk():
            node.source, node.start, node.end, node.key_start = span.source, span.start, span.end, -1

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if type(node.value) is dict:
                pending.extend(reversed(node.value.values()))
            elif type(node.value) is list:
                pending.extend(reversed(node.value))


class Absent(Node):
    __slots__ = ()

    def __bool__(self) -> bool:
        return False

    def __getitem__(self, key: str | int) -> Node:
        return self


@frozen
class Problem:
    """Something that keeps a file from being read as written."""

    span: Span
    message: str
    fix: Edit | None = None
    is_limit: bool = False
    """The file may be valid, but it is past one of our stated limits."""


@frozen
class DuplicateKey:
    name: str
    first: Span
    again: Span


@frozen(eq=False)
class Document:
    """A file as a tree. With `problems`, the tree is as much as could be recovered."""

    source: Source
    root: Node
    problems: tuple[Problem, ...] = ()
    duplicates: tuple[DuplicateKey, ...] = ()
    placeholders: tuple[Placeholder, ...] = ()
    """Those in the files that it includes, too."""
    templated: tuple[Node, ...] = ()
    """The strings that may hold a placeholder."""

    @property
    def path(self) -> Path:
        return self.source.path


class PastLimit(Exception):
    """Stops a reader at once. Its message names the limit."""

    def document(self, span: Span) -> Document:
        return refused(Problem(span, str(self), is_limit=True))


def refused(problem: Problem) -> Document:
    """A file of which nothing could be read."""
    source = problem.span.source
    return Document(source, Absent(source, 0, 0, None), (problem,))


def may_hold_placeholder(text: str) -> bool:
    return "${{" in text or "$[" in text or text.startswith("[[")
