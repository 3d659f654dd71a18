"""References that packaging cannot follow."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from cuelight.project.discovery import is_skipped
from cuelight.project.model import Project
from cuelight.project.references import Obstacle, Reference, Role
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.schema.checked import checked_file
from cuelight.rules.subjects import documents, projects, select
from cuelight.rules.wording import Respell, quoted, respell_at, unknown_name
from cuelight.syntax.source import Span
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Document

_MOST_FOLDERS_SEARCHED = 50
_PATHS = (
    *("icons.*", "copilotAgents.declarativeAgents.*.file", "composeExtensions.*.apiSpecificationFile"),
    *("localizationInfo.defaultLanguageFile", "localizationInfo.additionalLanguages.*.file"),
    *("actions.*.file", "worker_agents.*.file", "capabilities.*.files.*.file"),
    *("runtimes.*.spec.url", "runtimes.*.spec.mcp_tool_description.file"),
    "functions.*.capabilities.response_semantics.static_template.file",
)
_ALIKE_SUFFIXES = ({".json", ".yaml", ".yml"}, {".txt", ".md"})


@rule("missing-file", Severity.ERROR, projects)
def missing_file(project: Project) -> Iterator[Finding]:
    """A manifest names a file that does not exist, which stops packaging.

    Paths are relative to the file that holds them. Icons, language files, embedded files and the files of a
    message extension are relative to the app folder instead. A missing Adaptive Card is a warning, because
    packaging goes on without it. The fix changes the path to a file with a like name.
    """
    missing = _with(project, Obstacle.MISSING)
    present = _files_in(project.package) if missing else []
    taken = {reference.path for reference in project.references}
    for reference in missing:
        message = f"The {reference.role} {quoted(reference.written)} does not exist."
        severity = Severity.ERROR
        if reference.role is Role.TEXT and "${{" in reference.span.text:
            message += " Variables are not filled inside the quotes of file()."
        if reference.role is Role.CARD:
            message, severity = f"{message} Packaging will drop the card.", Severity.WARNING
        is_literal = reference.written in reference.span.text
        free = (
            [path for path in present if reference.role is Role.TEXT or path not in taken]
            if is_literal
            else []
        )
        choices = _likely(reference, free)
        yield unknown_name(
            reference.span, message, reference.written, choices, _respell(reference), severity=severity
        )


@rule("file-name-case", Severity.ERROR, projects)
def file_name_case(project: Project) -> Iterator[Finding]:
    """A path differs from its file in letter case only.

    It works on Windows and macOS, and fails on Linux, where most builds run. The fix takes the case on disk.
    """
    for reference in _with(project, Obstacle.WRONG_CASE):
        message = (
            f"{quoted(reference.written)} differs in letter case from the file, so it is not found on Linux."
        )
        on_disk = _relative(reference.path, reference.base)
        edits = tuple(_respell(reference)(on_disk))
        if edits:
            message += f" The file is {quoted(on_disk)}."
        yield Finding(
            reference.span,
            message,
            fixes=(Fix(f"Change to {quoted(on_disk)}", edits, True),) if edits else (),
        )


@rule("backslash-in-path", Severity.WARNING, projects)
def backslash_in_path(project: Project) -> Iterator[Finding]:
    """A path has backslashes, which separate folders on Windows only. The fix writes slashes."""
    for reference in project.references:
        if "\\" in reference.written and not reference.obstacle:
            portable = reference.written.replace("\\", "/")
            edits = tuple(_respell(reference)(portable))
            fixes = (Fix(f"Change to {quoted(portable)}", edits, safe=True),) if edits else ()
            yield Finding(
                reference.span, "This path is found on Windows only. Separate folders with /.", fixes=fixes
            )


@rule("empty-path", Severity.ERROR, documents, general=True)
def empty_path(document: Document) -> Iterator[Finding]:
    """A property that names a file is an empty string, which stops packaging."""
    for node in (node for path in _PATHS for node in select(document.root, path)):
        if node.value == "":
            yield Finding(node.span, "This must name a file.")


@rule("file-outside-package", Severity.ERROR, projects)
def file_outside_package(project: Project) -> Iterator[Finding]:
    """A path leads out of the app folder, directly or through a symbolic link, which stops packaging.

    `$[file()]` is stricter: its target must be in or below the folder of the file that holds the call.
    """
    for reference in _with(project, Obstacle.OUTSIDE):
        confines = (
            f"the folder of {reference.span.path.name}" if reference.role is Role.TEXT else "the app folder"
        )
        yield Finding(
            reference.span, f"{quoted(reference.written)} is outside {confines}, so the toolkit refuses it."
        )


@rule("remote-file", Severity.ERROR, projects)
def remote_file(project: Project) -> Iterator[Finding]:
    """A URL stands where the toolkit reads a path, which stops packaging.

    For a runtime's `spec.url` this is a warning, because Microsoft's reference allows a URL there. Save the
    file in the app folder and name that.
    """
    for reference in _with(project, Obstacle.REMOTE):
        message = (
            "The toolkit reads this as a path, so packaging fails. "
            f"Save the {reference.role} in the app folder."
        )
        yield Finding(
            reference.span,
            message,
            severity=Severity.WARNING if reference.role is Role.OPENAPI else Severity.ERROR,
        )


@rule("wrong-kind-of-file", Severity.ERROR, projects)
def wrong_kind_of_file(project: Project) -> Iterator[Finding]:
    """A reference leads to a file of another kind, such as an action that names its OpenAPI description.

    The app manifest names the agent, an action names a plugin manifest, and a runtime names the OpenAPI file.
    """
    for document, role in project.documents.items():
        file = checked_file(project, document)
        if file and file.is_of_another_kind:
            message = f"{document.path.name} has none of the properties that every {role} must have."
            spans = [r.span for r in project.references if r.source is document.source and r.role is role]
            related = (Related(document.root.head, "The file."),) if spans else ()
            yield Finding((spans or [document.root.head])[0], message, related=related)


def _with(project: Project, obstacle: Obstacle) -> list[Reference]:
    return [reference for reference in project.references if reference.obstacle is obstacle]


def _files_in(package: Path) -> list[Path]:
    found = []
    for folder, subfolders, names in islice(os.walk(package), _MOST_FOLDERS_SEARCHED):
        subfolders[:] = sorted(name for name in subfolders if not is_skipped(name))
        found += [Path(folder, name) for name in sorted(names)]
    return found


def _likely(reference: Reference, present: list[Path]) -> list[str]:
    """Files of the same name in another folder, or else of a like name and type."""
    wanted = PurePosixPath(reference.written)
    suffixes = next((group for group in _ALIKE_SUFFIXES if wanted.suffix in group), {wanted.suffix})
    if reference.role is Role.TEXT:
        present = [path for path in present if path.is_relative_to(reference.base)]
    alike = [path for path in present if path.suffix in suffixes or not wanted.suffix]
    stems = {wanted.stem, *closest(wanted.stem, {path.stem for path in alike}, cutoff=0.75)}
    moved = [path for path in alike if path.name == wanted.name]
    return [_relative(path, reference.base) for path in moved or [p for p in alike if p.stem in stems]]


def _relative(path: Path, base: Path) -> str:
    return Path(os.path.relpath(path, base)).as_posix()


def _respell(reference: Reference) -> Respell:
    span = reference.span
    inside = Span(span.source, span.start + 1, span.end - 1) if span.text.startswith('"') else span
    return respell_at(inside if inside.text.replace("\\\\", "\\") == reference.written else None)
