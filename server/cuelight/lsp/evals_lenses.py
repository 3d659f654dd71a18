"""CodeLenses: how many prompts reach a function, "Try" on a starter, and a way out for a failing test."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types

from cuelight.lsp.server import CuelightServer
from cuelight.project.model import Project
from cuelight.rules.routing.suite import routing_tests
from cuelight.syntax.source import Span

if TYPE_CHECKING:
    from cuelight.evals.results import SuiteRun


def lenses(
    server: CuelightServer, project: Project, path: Path, run: "SuiteRun | None"
) -> list[types.CodeLens]:
    """Places come from `project`. Counts come from `run`, which may be a moment older."""
    root = server.uri(project.root)
    return [
        types.CodeLens(
            server.range(span), types.Command(title, f"cuelight.{command}", arguments=[root, *arguments])
        )
        for span, title, command, *arguments in _offers(project, run)
        if span.path == path
    ]


def shows_results(project: Project, path: Path) -> bool:
    functions = project.agent.functions if project.agent else ()
    is_suite = project.agent and project.evals and project.evals.path == path
    return bool(is_suite) or any(function.name_node.source.path == path for function in functions)


def _offers(project: Project, run: "SuiteRun | None") -> Iterator[tuple[Span, str, str, *tuple[str, ...]]]:
    if project.agent is None:
        return
    for starter in project.agent.starters:
        yield starter.node["text"].span, "Try", "tryPrompt", starter.text
    if run is None:
        return
    from cuelight.evals.reach import reach_of

    reach = reach_of(run)
    for function in project.agent.functions:
        if function.key in reach:
            yield function.name_node.span, str(reach[function.key]), "showRoutingMap"
    misrouted = {result.test.id for result in run.results if result.misrouted}
    for test in routing_tests(project):
        if test.id in misrouted:
            yield test.node.head, "Fails. What would fix this?", "fixFailure", test.id
