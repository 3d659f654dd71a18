"""A file held against its schema, once for all the rules that report on the outcome."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Final
from weakref import WeakKeyDictionary

from attrs import evolve, field, frozen

from cuelight.project.model import Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.schema.explanations import explain, is_certain
from cuelight.spec import catalog
from cuelight.spec.catalog import VERSION_KEYS, Kind
from cuelight.spec.validator import Steps, Violation, violations
from cuelight.syntax.tree import Document, Json, Node, Schema

_KINDS: Final = {Role(kind.value): kind for kind in Kind} | {Role.WORKER: Kind.AGENT}
_LIFTED_BY_VERSIONS: Final = ("additionalProperties", "enum", "maxItems", "pattern")
_PLUGIN_KEYS: Final = {"schema_version", "name_for_human", "functions", "runtimes"}


@frozen(eq=False)
class CheckedFile:
    root: Node
    kind: Kind
    declared: str
    """The version that the file states, or that its app manifest does."""
    _by_version: dict[str, list[Violation]] = field(factory=dict, init=False)

    @property
    def version_node(self) -> Node:
        return self.root[VERSION_KEYS.get(self.kind, "")]

    @cached_property
    def version(self) -> str:
        """The version whose schema applies. `$schema` decides when the file states none that exists."""
        stated = catalog.is_published(self.kind, self.declared) or self.is_too_new
        in_url = catalog.version_in_url(self.kind, self.root["$schema"].text)
        return catalog.nearest_version(self.kind, self.declared if stated else in_url or self.declared)

    @property
    def is_too_new(self) -> bool:
        return catalog.is_newer_than_known(self.kind, self.declared)

    @property
    def is_of_another_kind(self) -> bool:
        """Whether it has several properties, and not one that files of its kind must have."""
        required = {*catalog.schema_for(self.kind, self.version)["required"]} - {
            "version",
            "name",
            "description",
        }
        keys = self.root.members.keys()
        is_agent = self.kind is Kind.AGENT and "name" in keys and "manifestVersion" not in keys
        return self.kind in VERSION_KEYS and len(keys) > 2 and required.isdisjoint(keys) and not is_agent

    @cached_property
    def inline_plugins(self) -> list[Steps]:
        actions = enumerate(self.root["actions"] if self.kind is Kind.AGENT else ())
        return [("actions", index) for index, action in actions if _PLUGIN_KEYS & action.members.keys()]

    def violations(self, version: str) -> list[Violation]:
        """Those that have no rule of their own."""
        if version not in self._by_version:
            apart = {
                (VERSION_KEYS.get(self.kind),),
                ("$schema",),
                ("copilotExtensions",),
                *self.inline_plugins,
            }
            found = violations(catalog.schema_for(self.kind, version), self._plain)
            self._by_version[version] = [
                violation
                for violation in found
                if apart.isdisjoint([violation.path[:1], violation.path[:2]])
                and is_certain(self.root, violation)
            ]
        return [] if self.is_of_another_kind else self._by_version[version]

    @cached_property
    def newer_features(self) -> list[tuple[Violation, str]]:
        """What this version rejects and a later one accepts, with the first that does."""
        known = catalog.versions(self.kind)
        later = known[known.index(self.version) + 1 :] if self.version in known else ()
        return [
            (
                violation,
                later[bisect_left(later, True, key=lambda version: self._accepts(version, violation))],
            )
            for violation in (self.violations(self.version) if later else ())
            if violation.keyword in _LIFTED_BY_VERSIONS and self._accepts(later[-1], violation)
        ]

    def findings(self, rule: str) -> Iterator[Finding]:
        return (finding for finding in self._explained if finding.rule == rule)

    @cached_property
    def _explained(self) -> list[Finding]:
        newer = {id(violation) for violation, _ in self.newer_features}
        # A newer property may stand in for one that this version requires, as a worker's `file` does.
        replacing = {v.path[:-1]: version for v, version in self.newer_features}
        left = [
            v
            for v in self.violations(self.version)
            if id(v) not in newer
            and not (v.keyword == "required" and v.path in replacing and self._accepts(replacing[v.path], v))
        ]
        found = list(explain(self.root, left))
        if not self.is_too_new:
            return found
        # A version that we do not know may allow it. Only an evident misspelling is still worth a word.
        return [evolve(f, severity=Severity.WARNING) for f in found if any(fix.safe for fix in f.fixes)]

    @cached_property
    def _plain(self) -> Json:
        return self.root.plain(revealed=True)

    def _accepts(self, version: str, violation: Violation) -> bool:
        path = violation.path
        return not any(
            other.path == path[: len(other.path)]
            and other.keyword in ("additionalProperties", violation.keyword)
            for other in self.violations(version)
            if other.path == path or other.keyword == "additionalProperties"
        )


_checked: WeakKeyDictionary[Document, dict[tuple[Kind, str], CheckedFile]] = WeakKeyDictionary()


def checked_files(project: Project) -> list[CheckedFile]:
    return list(filter(None, (checked_file(project, document) for document in project.documents)))


def checked_file(project: Project, document: Document) -> CheckedFile | None:
    kind = _KINDS.get(project.documents[document])
    if kind is None or not document.root:
        return None
    if kind in VERSION_KEYS:
        declared = document.root[VERSION_KEYS[kind]].text
    else:
        app_version = project.manifest.root[VERSION_KEYS[Kind.MANIFEST]].text if project.manifest else ""
        declared = catalog.nearest_version(kind, app_version)
    return _checked.setdefault(document, {}).setdefault(
        (kind, declared), CheckedFile(document.root, kind, declared)
    )


def schema_of(project: Project, document: Document) -> Schema | None:
    """The schema that a document is held against, if its kind has one."""
    file = checked_file(project, document)
    return catalog.schema_for(file.kind, file.version) if file else None
