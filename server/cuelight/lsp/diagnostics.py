"""The one publisher: it checks projects as they change, and merges in the hints that need the model."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from attrs import define
from lsprotocol import types

from cuelight import __version__
from cuelight.ide.cursor import sources
from cuelight.lsp.server import CuelightServer
from cuelight.matching.models import cache_folder
from cuelight.project.files import write_atomically
from cuelight.project.model import Project
from cuelight.rules.engine import check_project
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.pages import rule_page

logger = logging.getLogger(__name__)

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


@define
class Checked:
    project: Project
    store: bool
    findings: list[Finding]
    hints: tuple[Finding, ...] = ()


class Publisher:
    def __init__(self, server: CuelightServer) -> None:
        self.server = server
        self.checked: dict[Path, Checked] = {}
        """By each project's entry file."""
        self._published: dict[Path, list[Finding]] = {}
        self._edited: set[Path] = set()
        self._entries: list[Path] = []
        self._sweep = False
        self._wake = asyncio.Event()
        self._settled = asyncio.Event()

    def edited(self, path: Path) -> None:
        self._edited.add(path)
        self._settled.clear()
        self._wake.set()

    def check_everything(self) -> None:
        self._sweep = True
        self._wake.set()

    async def settled(self) -> None:
        """Wait until the findings are those of the latest text, so that their fixes fit it."""
        await self._settled.wait()

    def findings_in(self, path: Path) -> list[Finding]:
        return self._published.get(path, [])

    def add_hints(self, project: Project, hints: tuple[Finding, ...]) -> None:
        checked = self.checked.get(project.entry)
        if checked and checked.project is project:
            before, checked.hints = checked.hints, hints
            self._publish({hint.span.path for hint in (*before, *hints)})

    async def run(self) -> None:
        """There is no delay: edits that arrive during one check are simply taken together in the next."""
        backlog: list[Path] = []
        while True:
            if not backlog:
                await self._wake.wait()
            self._wake.clear()
            edited, self._edited = self._edited, set()
            try:
                entries = await self._check_edited(edited, backlog[-1:] if not edited else [])
            except Exception as error:
                logger.exception("A project could not be checked")
                message = f"Cuelight could not check a project ({type(error).__name__}). See its output."
                self.server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
                entries = None
            if not self._edited:
                self._settled.set()
            if not edited:
                del backlog[-1:]
            # Other projects are checked one at a time, so that a large workspace never delays a keystroke.
            if entries is not None and (self._sweep or entries != self._entries):
                self._sweep, backlog = False, entries[::-1]
                self._forget_all_but(entries)

    async def _check_edited(self, edited: set[Path], others: list[Path]) -> list[Path]:
        entries, changed = await self.server.analyse(partial(self._check, edited | set(others)))
        touched = set(edited)
        is_reshaped = False
        for checked in changed:
            before = self.checked.get(checked.project.entry)
            if before:
                unchanged = set(sources(checked.project).values())
                checked.hints = tuple(hint for hint in before.hints if hint.span.source in unchanged)
                touched.update(_paths(before))
            is_reshaped |= before is None or _outline(before.project) != _outline(checked.project)
            self.checked[checked.project.entry] = checked
            touched.update(_paths(checked))
        self._publish(touched, edited)
        if is_reshaped:
            self.server.protocol.notify("cuelight/projectsChanged", {})
        for checked in changed:
            self.server.announce_snapshot(checked.project)
        return entries

    def _check(self, paths: set[Path]) -> tuple[list[Path], list[Checked]]:
        workspace, store = self.server.projects, self.server.options.store
        changed = []
        for project in dict.fromkeys(p for path in paths for p in workspace.projects_using(path)):
            before = self.checked.get(project.entry)
            if before is None or before.project is not project or before.store != store:
                changed.append(Checked(project, store, check_project(project, store=store)))
        return workspace.entry_files(), changed

    def _forget_all_but(self, entries: list[Path]) -> None:
        self._entries = entries
        if gone := [self.checked.pop(entry) for entry in self.checked.keys() - set(entries)]:
            self._publish({path for checked in gone for path in _paths(checked)})
            self.server.protocol.notify("cuelight/projectsChanged", {})

    def _publish(self, paths: set[Path], edited: Iterable[Path] = ()) -> None:
        # A file with newer edits waiting is published by the next round, with ranges that fit its text.
        current: dict[Path, dict[object, Finding]] = {path: {} for path in paths - self._edited}
        for checked in self.checked.values():
            if any(str(path).startswith(str(checked.project.root)) for path in current):
                for finding in (*checked.findings, *checked.hints):
                    if (same_file := current.get(finding.span.path)) is not None:
                        same_file.setdefault((finding.span.start, finding.rule, finding.message), finding)
        for path, by_cause in current.items():
            findings = list(by_cause.values())
            is_ours = path in edited and any(
                path.is_relative_to(c.project.root) for c in self.checked.values()
            )
            if is_ours or findings != self.findings_in(path):
                buffer = self.server.buffers.get(path)
                diagnostics = [self.diagnostic(finding) for finding in findings]
                self.server.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(
                        self.server.uri(path), diagnostics, buffer.version if buffer else None
                    )
                )
            self._published[path] = findings
            if not findings:
                del self._published[path]

    def diagnostic(self, finding: Finding) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(self.server.location(r.span), r.message)
            for r in finding.related
        ]
        return types.Diagnostic(
            range=self.server.range(finding.span),
            message=finding.message,
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            code_description=_page_of(finding.rule),
            source="Cuelight",
            related_information=related or None,
        )


def _paths(checked: Checked) -> set[Path]:
    return {finding.span.path for finding in (*checked.findings, *checked.hints)}


def _outline(project: Project) -> object:
    """What the editor shows of a project outside its files."""
    environment = project.environment
    return project.agent and project.agent.name, environment.name, environment.names, sources(project).keys()


@cache
def _page_of(rule: str) -> types.CodeDescription | None:
    """The rule's page as a local file, so that the link works with no network."""
    page, text = cache_folder() / "rules" / __version__ / f"{rule}.md", rule_page(rule)
    with suppress(OSError):
        if not page.exists() or page.read_bytes() != text.encode():
            write_atomically(page, text)
        return types.CodeDescription(page.as_uri())
    return None
