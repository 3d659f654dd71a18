"""What stands at a place in one of a project's files."""

from pathlib import Path

from attrs import frozen

from cuelight.project.model import Action, Project
from cuelight.project.references import Reference, Role
from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import Document, Node, Placeholder


@frozen
class Cursor:
    project: Project
    source: Source
    offset: int
    role: Role | None
    """None in an env file."""
    document: Document | None = None
    """None in a file that is plain text."""
    keys: tuple[str | int, ...] = ()
    """The way from the root to the innermost value."""
    nodes: tuple[Node, ...] = ()
    """The root, and the value after each of `keys`."""

    @property
    def node(self) -> Node | None:
        return self.nodes[-1] if self.nodes else None

    @property
    def on_key(self) -> bool:
        return self.node is not None and self.node.key_start <= self.offset <= self.node.key_end

    @property
    def string(self) -> Node | None:
        """The string value that the cursor is in."""
        node = self.node
        inside = node is not None and isinstance(node.value, str) and node.start <= self.offset <= node.end
        return node if inside else None

    @property
    def shape(self) -> str:
        """The keys as a pattern, such as `functions[].name`."""
        return "".join("[]" if isinstance(key, int) else f".{key}" for key in self.keys).lstrip(".")

    @property
    def line_before(self) -> str:
        return self.source.text[self.source.line_starts[self.source.line_of(self.offset)] : self.offset]

    @property
    def placeholder(self) -> Placeholder | None:
        """The innermost one."""
        everywhere = (p for document in self.project.documents for p in document.placeholders)
        here = [placeholder for placeholder in everywhere if self.is_in(placeholder.span)]
        return max(here, key=lambda placeholder: placeholder.span.start, default=None)

    @property
    def reference(self) -> Reference | None:
        return next((reference for reference in self.project.references if self.is_in(reference.span)), None)

    @property
    def action(self) -> Action | None:
        """The action whose plugin this file is."""
        actions = self.project.agent.actions if self.project.agent else ()
        return next((a for a in actions if self.document and a.plugin is self.document), None)

    def is_in(self, span: Span) -> bool:
        return span.source is self.source and span.holds(self.offset)


def sources(project: Project) -> dict[Path, Source]:
    """Every text file that the project was read from."""
    variables = (variable.span.source for variable in project.environment.declared.values() if variable.span)
    found = (
        *variables,
        project.environment.source,
        *(reference.source for reference in project.references),
        *(document.source for document in project.documents),
    )
    return {source.path: source for source in found if source}


def cursor_at(project: Project, source: Source, offset: int) -> Cursor:
    for document, role in project.documents.items():
        if document.source is source:
            return Cursor(project, source, offset, role, document, *_descend(document.root, offset))
    is_included = any(reference.source is source for reference in project.references)
    return Cursor(project, source, offset, Role.TEXT if is_included else None)


def inside_quotes(span: Span) -> Span:
    text = span.text
    if text[:1] not in ("'", '"'):
        return span
    return Span(span.source, span.start + 1, span.end - (len(text) > 1 and text[-1] == text[0]))


def _descend(root: Node, offset: int) -> tuple[tuple[str | int, ...], tuple[Node, ...]]:
    keys: list[str | int] = []
    nodes = [root]
    while True:
        around = (
            (key, child)
            for key, child in nodes[-1].children()
            if child.start <= offset <= child.end or child.key_start <= offset <= child.key_end
        )
        if not (step := next(around, None)):
            return tuple(keys), tuple(nodes)
        keys.append(step[0])
        nodes.append(step[1])
