"""What goes into the zip."""

import os
from collections.abc import Iterator
from contextlib import suppress

from cuelight.project.model import Project
from cuelight.project.references import Obstacle, Reference, Role
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import app_manifests, projects, select
from cuelight.rules.wording import key_of, quoted
from cuelight.spec import limits
from cuelight.syntax.tree import Document

_MEGABYTE = 1024 * 1024
_COMPRESSED_TYPES = (".png", ".pdf", ".docx", ".pptx", ".xlsx")


def packaged_files(project: Project, *roles: Role) -> Iterator[tuple[Reference, os.stat_result]]:
    for reference in project.references:
        if reference.role in roles and reference.obstacle in (None, Obstacle.WRONG_CASE):
            with suppress(OSError):  # It went after the snapshot was taken, and the next one will say so.
                yield reference, reference.path.stat()


@rule("embedded-file", Severity.WARNING, projects)
def embedded_file(project: Project) -> Iterator[Finding]:
    """An embedded knowledge file is over 1 MB, is empty, or is not of a supported type.

    The types are doc, docx, ppt, pptx, xls, xlsx, txt and pdf. Microsoft's pages disagree on csv and on the
    size, so this is a warning.
    """
    for reference, status in packaged_files(project, Role.EMBEDDED):
        name = quoted(reference.written)
        if reference.path.suffix.lower().lstrip(".") not in limits.EMBEDDED_FILE_TYPES:
            types = ", ".join(limits.EMBEDDED_FILE_TYPES)
            yield Finding(reference.span, f"{name} is not of a type that can be embedded: {types}.")
        elif status.st_size > limits.EMBEDDED_FILE_BYTES:
            yield Finding(
                reference.span, f"{name} has {status.st_size:,} bytes, and an embedded file may have 1 MB."
            )
        elif not status.st_size:
            yield Finding(reference.span, f"{name} is empty.")


@rule("package-too-large", Severity.WARNING, projects)
def package_too_large(project: Project) -> Iterator[Finding]:
    """The package's images and documents come to more than the 10 MiB that the toolkit allows a zip.

    Only formats that are already compressed are counted, and the zip is not built, so this is an estimate.
    """
    files = packaged_files(project, Role.ICON, Role.EMBEDDED)
    sizes = {r.path: (status.st_size, r) for r, status in files if r.path.suffix.lower() in _COMPRESSED_TYPES}
    if (total := sum(size for size, _ in sizes.values())) > limits.PACKAGE_BYTES:
        _, largest = max(sizes.values(), key=lambda entry: entry[0])
        message = (
            f"The package's files come to {total / _MEGABYTE:.1f} MiB, and the limit is 10. "
            "This is the largest."
        )
        yield Finding(largest.span, message)


@rule("no-agent", Severity.WARNING, app_manifests)
def no_agent(app: Document) -> Iterator[Finding]:
    """An app manifest names no agent, so the agent files beside it are not packaged.

    List the agent in `copilotAgents.declarativeAgents`.
    """
    keys = app.root.members
    if (
        keys
        and not app.root["composeExtensions"]
        and not any(key.lower().startswith("copilot") for key in keys)
    ):
        yield Finding(app.root.head, 'This manifest has no "copilotAgents", so its package holds no agent.')


@rule("agent-with-message-extension", Severity.WARNING, app_manifests)
def agent_with_message_extension(app: Document) -> Iterator[Finding]:
    """A package holds both a declarative agent and a message extension.

    Microsoft says that one package cannot offer both in Copilot, and a message extension cannot be an
    agent's action. Its commands still work in Teams. Put it in a package of its own.
    """
    agents, extensions = select(app.root, "copilotAgents.declarativeAgents"), app.root["composeExtensions"]
    if agents and extensions.items:
        message = "Copilot does not run a message extension from a package that also has a declarative agent."
        yield Finding(key_of(extensions), message, related=(Related(key_of(agents[0]), "The agent."),))
