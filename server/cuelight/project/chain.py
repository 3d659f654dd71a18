"""Follows references from file to file as packaging does, reading and expanding each target."""

import re
from pathlib import Path

from attrs import evolve

from cuelight.project.environment import Environment
from cuelight.project.files import Unreadable, absolute
from cuelight.project.openapi import ApiSpec
from cuelight.project.reading import Reading, parse
from cuelight.project.references import Obstacle, Reference, Role
from cuelight.syntax.placeholders import VARIABLE, FileCall, Value, expand, file_calls
from cuelight.syntax.source import Source, Span
from cuelight.syntax.tree import Document, Node, Problem, refused

# Which placeholders the toolkit expands in which file (createAppPackage.js).
_LOCALIZED = (Role.AGENT, Role.PLUGIN, Role.WORKER)
_WITH_FILE_CALLS = (*_LOCALIZED, Role.MANIFEST, Role.CARD, Role.LANGUAGE)
_WITH_VARIABLES = (*_WITH_FILE_CALLS, Role.OPENAPI)
_NOT_TEXT = (Role.ICON, Role.EMBEDDED)

_URL = re.compile(r"[A-Za-z][\w+.-]+://")
_IN_NO_PATH = re.compile("[\x00\ud800-\udfff]")
_JSON_OBJECT = re.compile(r'\s*\{\s*(?:"|\}|\Z)')


class Chain:
    def __init__(self, reading: Reading, package: Path, environment: Environment) -> None:
        self.reading = reading
        self.package = package
        self.environment = environment
        self.default_language: Document | None = None
        self.documents: dict[Document, Role] = {}
        self.references: dict[Span, Reference] = {}

    def open(self, path: Path, role: Role) -> Document | None:
        """A file that nothing refers to, and that therefore carries its own problem if it is unreadable."""
        try:
            source = self.reading.source(path)
        except Unreadable as error:
            document = refused(Problem(Span(Source(path, ""), 0, 0), str(error)))
            self.documents[document] = role
            return document
        return self._document(source, role) if source else None

    def follow(self, node: Node, role: Role, base: Path | None = None) -> Document | None:
        """The file that a string names, by default relative to the file that holds the string."""
        if not node.text:
            return None
        base = base or node.source.path.parent
        reference = Reference(role, node.span, node.text, base, base, Obstacle.UNRESOLVED)
        if not node.unresolved:
            reference = self._located(reference, node.revealed, self.package)
        self.references[node.span] = reference
        return self._document(reference.source, role) if reference.source else None

    def api(self, node: Node, base: Path | None = None) -> ApiSpec | None:
        document = self.follow(node, Role.OPENAPI, base)
        if not document or not document.root:
            return None
        return self.reading.once(("api", document), lambda: ApiSpec(document))

    def inline_api(self, node: Node) -> ApiSpec:
        """An OpenAPI description held in a string. Every place in it is that string."""

        def read() -> ApiSpec:
            inner = _parsed(Source(node.source.path.with_suffix(""), node.text), Role.OPENAPI)
            inner.root.relocate(node.span)
            problems = tuple(evolve(problem, span=node.span, fix=None) for problem in inner.problems[:1])
            return ApiSpec(Document(node.source, inner.root, problems))

        return self.reading.once(("inline api", node), read)

    def _located(self, reference: Reference, written: str, confines: Path) -> Reference:
        if _URL.match(written):
            return evolve(reference, obstacle=Obstacle.REMOTE)
        if _IN_NO_PATH.search(written):
            return evolve(reference, obstacle=Obstacle.MISSING)
        wanted = absolute(reference.base / written.replace("\\", "/"))
        # Checked on the text first: on Windows, merely looking at \\host\share would contact that host.
        path = self._as_on_disk(wanted) if wanted.is_relative_to(self.reading.root) else None
        if not path or not self.reading.is_within(path, self.reading.root):
            inside = not path and wanted.is_relative_to(confines)
            return evolve(reference, path=wanted, obstacle=Obstacle.MISSING if inside else Obstacle.OUTSIDE)
        obstacle = None if self.reading.is_within(path, confines) else Obstacle.OUTSIDE
        if str(path) != str(wanted):
            obstacle = obstacle or Obstacle.WRONG_CASE
        try:
            source = None if reference.role in _NOT_TEXT else self.reading.source(path)
        except Unreadable as error:
            return evolve(reference, path=path, obstacle=Obstacle.UNREADABLE, detail=str(error))
        return evolve(reference, path=path, obstacle=obstacle, source=source)

    def _as_on_disk(self, wanted: Path) -> Path | None:
        """The path in its true letter case, so that every platform gives the same findings."""
        self.reading.exists(wanted)
        path = self.reading.root
        for part in wanted.relative_to(path).parts:
            names = self.reading.names_in(path)
            name = part if part in names else next((n for n in names if n.lower() == part.lower()), None)
            if name is None:
                return None
            path /= name
        return path if self.reading.exists(path) else None

    def _document(self, source: Source, role: Role) -> Document:
        calls = (
            self.reading.once(("calls", source), lambda: tuple(file_calls(source)))
            if role in _WITH_FILE_CALLS
            else ()
        )
        includes = {call: self._included(call) for call in calls}
        sources = [source, *filter(None, includes.values())] if role in _WITH_VARIABLES else []
        variables = filter(
            None, (self.environment.lookup(n) for s in sources for n in self._variable_names(s))
        )
        values = {variable.name: Value(variable.value, variable.private) for variable in variables}
        language = self.default_language if role in _LOCALIZED else None

        def read() -> Document:
            document = _parsed(source, role)
            if role not in _WITH_VARIABLES:
                return document
            keys = language.root["localizationKeys"].members if language else {}
            return expand(document, values, includes, keys if role in _LOCALIZED else None)

        inputs = (role, source, tuple(values.items()), tuple(includes.values()), language)
        document = self.reading.once(inputs, read)
        self.documents[document] = role
        return document

    def _variable_names(self, source: Source) -> list[str]:
        return self.reading.once(("variables", source), lambda: sorted(set(VARIABLE.findall(source.text))))

    def _included(self, call: FileCall) -> Source | None:
        if call.problem:
            return None
        base = call.span.path.parent
        variable = self.environment.lookup(call.variable) if call.variable else None
        written = variable.value if variable else call.argument.text
        shown = call.argument.text if variable and variable.private else written
        reference = Reference(Role.TEXT, call.argument, shown, base, base, Obstacle.UNRESOLVED)
        for hop in range(0 if call.variable and not variable else call.hops):
            if hop and reference.source:
                written = reference.source.text
                reference = evolve(reference, written=written[:200], source=None)
            reference = self._located(reference, written, base)
            if reference.source and reference.path.suffix.lower() not in (".txt", ".md"):
                detail = f"$[file()] takes only .txt and .md files, and {reference.path.name} is neither."
                reference = evolve(reference, obstacle=Obstacle.UNREADABLE, detail=detail, source=None)
            if not reference.source:
                break
        self.references[call.argument] = reference
        return reference.source


def _parsed(source: Source, role: Role) -> Document:
    if role is Role.OPENAPI:
        return parse(
            source, is_json=source.path.suffix.lower() == ".json" or bool(_JSON_OBJECT.match(source.text))
        )
    return parse(source, is_json=role is not Role.CONFIG)
