"""Registers the routing tests' requests and CodeLenses. The simulation is imported only when it is needed."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from lsprotocol import types

from cuelight.evals.errors import SuiteError, first_mistake
from cuelight.lsp import evals_messages as wire
from cuelight.lsp.evals_lenses import lenses, shows_results
from cuelight.lsp.evals_survey import Surveys
from cuelight.lsp.preview_client import handle, notify
from cuelight.lsp.preview_messages import Method
from cuelight.lsp.protocol import Refusal
from cuelight.lsp.server import CuelightServer, path_of
from cuelight.orchestrator.wording import shortened
from cuelight.project.loader import EVALS_FILE
from cuelight.project.model import Project
from cuelight.rules.routing.suite import routing_tests

# Longer than the gap between keystrokes, so that half-typed descriptions are not tested.
_PAUSE_SECONDS = 0.4


def register(server: CuelightServer) -> None:
    surveys = Surveys(server)
    pauses: dict[Path, asyncio.TimerHandle] = {}

    def edited(project: Project) -> None:
        is_first = surveys.note(project)
        if pause := pauses.pop(project.entry, None):
            pause.cancel()
        if not is_first:
            pauses[project.entry] = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, paused, project)

    def paused(project: Project) -> None:
        del pauses[project.entry]
        notify(server, wire.CHANGED, wire.SuiteParams(server.uri(project.root)))
        if any(shows_results(project, path) for path in server.buffers):
            surveys.start(project)

    server.on_snapshot(edited)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        path = path_of(params.text_document.uri)
        using = await server.analyse(lambda: server.projects.projects_using(path)) if path else []
        project = next((project for project in using if project.agent), None)
        if path is None or project is None:
            return []
        if project.entry not in pauses and shows_results(project, path):
            surveys.start(project)
        return lenses(server, project, path, surveys.latest.get(project.entry))

    async def list_tests(params: wire.SuiteParams) -> wire.TestListing:
        return _listing(await server.project_for(params.uri))

    def handler_for(method: Method) -> Callable[[object], Awaitable[object]]:
        async def handler(params: object) -> object:
            await server.load("cuelight.lsp.evals_requests")
            from cuelight.lsp.evals_requests import Requests

            try:
                return await Requests(server, surveys).serve(method, params)
            except SuiteError as error:
                raise Refusal(str(error)) from None

        return handler

    for method in wire.METHODS:
        if method.sender == "client":
            handle(server, method, list_tests if method is wire.LIST else handler_for(method))


def _listing(project: Project | None) -> wire.TestListing:
    if project is None or project.evals is None:
        return wire.TestListing("", (), "")
    source = project.evals.source
    entries = tuple(
        wire.TestEntry(
            test.id,
            shortened(project.redact(test.name), 200),
            test.node.span.line,
            source.line_of(test.node.end) + 1,
            "" if test.expects else "no expectation",
        )
        for test in routing_tests(project)
    )
    mistake = first_mistake(project.evals)
    problem = f"Line {mistake.span.line}: {mistake.message}" if mistake else ""
    return wire.TestListing(str(project.root / EVALS_FILE), entries, problem)
