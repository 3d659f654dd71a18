"""Answers the requests about routing tests. It imports much, so it is loaded on first use."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import quote

from attrs import asdict, frozen
from lsprotocol import types

from cuelight.evals import drafting, saving
from cuelight.evals.errors import SuiteError
from cuelight.evals.expectations import Expectation, Outcome, describe_actual, describe_expected, differences
from cuelight.evals.fixes.search import Fix, FixSearch
from cuelight.evals.reports import as_text, headline
from cuelight.evals.results import Step, SuiteRun, TestResult
from cuelight.evals.routing_map import EditorLinks, routing_map
from cuelight.evals.runner import agent_of, require_readable_suite, steps_of
from cuelight.lsp import evals_messages as wire
from cuelight.lsp.evals_survey import Surveys, make_runner
from cuelight.lsp.preview_client import chosen_transport, notify
from cuelight.lsp.preview_messages import Method
from cuelight.lsp.server import CuelightServer, path_of
from cuelight.orchestrator.card import Place
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.wording import counted, shortened
from cuelight.project.files import Files
from cuelight.project.loader import EVALS_FILE
from cuelight.project.model import Project
from cuelight.rules.routing.suite import RoutingTest, routing_tests, tests_in
from cuelight.syntax.json_reader import read_json
from cuelight.syntax.printable import printable
from cuelight.syntax.source import Span


@frozen
class Requests:
    server: CuelightServer
    surveys: Surveys

    async def serve(self, method: Method, params: object) -> object:
        handlers: dict[Method, Callable[[Any], Awaitable[object]]] = {
            wire.RUN: self.run,
            wire.MAP: self.map,
            wire.DRAFT: self.draft,
            wire.CORRECTIONS: self.corrections,
            wire.CHECK_ARGUMENTS: self.check_arguments,
            wire.SAVE: self.save,
            wire.FIX: self.fix,
        }
        return await handlers[method](params)

    async def run(self, params: wire.RunTestsParams) -> wire.TestReport:
        project, wanted = await self._project(params.uri), set(params.ids)
        require_readable_suite(project)
        runner = await make_runner(self.server, await chosen_transport(self.server, params.reasoner))
        run = await runner.run(project, [test for test in routing_tests(project) if test.id in wanted])
        text = printable(as_text(run, Paths(project.root)))
        return wire.TestReport(tuple(_outcome(result) for result in run.results), text)

    async def map(self, params: wire.SuiteParams) -> wire.RoutingMap:
        run = await self._current_survey(params.uri)
        root = self.server.uri(run.project.root)

        def fix(test: RoutingTest | None, prompt: str) -> str:
            return _command("fixFailure", root, test.id) if test else _command("fixPrompt", root, prompt)

        def draw() -> str:
            links = EditorLinks(lambda span: _command("reveal", asdict(_place(span))), fix)
            return routing_map(run, self.server.matcher.confusable(run.agent), links)

        return wire.RoutingMap(f"Routing map: {run.agent.name}", await asyncio.to_thread(draw))

    async def draft(self, params: wire.SuiteParams) -> wire.SavedTests:
        project = await self._project(params.uri)
        message = await drafting.draft_suite(await make_runner(self.server), project)
        return wire.SavedTests(message, Place(str(project.root / EVALS_FILE), 1))

    async def corrections(self, params: wire.CorrectionsParams) -> wire.Corrections:
        agent = agent_of(await self._project(params.uri))
        options = await asyncio.to_thread(drafting.options_for, agent, params.prompt, params.turn)
        return wire.Corrections(tuple(wire.CorrectionOption(**asdict(option)) for option in options))

    async def check_arguments(self, params: wire.TypedArguments) -> wire.ArgumentsCheck:
        try:
            drafting.typed_arguments(params.text)
        except SuiteError as error:
            return wire.ArgumentsCheck(str(error))
        return wire.ArgumentsCheck("")

    async def save(self, params: wire.SaveTestParams) -> wire.SavedTests:
        project, correction = await self._project(params.uri), params.correction
        if not params.turns:
            raise SuiteError("There is no turn to save.")
        runner = await make_runner(self.server)
        prompts = await drafting.needed_prompts(runner, project, params.turns)
        outcome = Outcome.of(params.turns[-1])
        expected = drafting.observed(agent_of(project), outcome, prompts)
        if correction:
            arguments = drafting.typed_arguments(project.redact(correction.arguments or "")) or None
            expected = Expectation(correction.functions, arguments, correction.capabilities)
        steps = [*map(Step, prompts[:-1]), Step(prompts[-1], expected=expected)]

        # From here to the write nothing is awaited, so two saves cannot overwrite each other.
        is_unsaved = saving.suite_path(project) in map(path_of, params.unsaved)
        buffer = self.server.buffers.get(saving.suite_path(project)) if is_unsaved else None
        added = saving.add_test(buffer.source if buffer else saving.read_suite(project, Files()), steps)
        if buffer:
            await self._edit_buffer(buffer.uri, buffer.version, added)
        else:
            saving.write(added.source)

        test = next(
            t for t in tests_in(read_json(added.source)) if [turn.prompt for turn in t.turns] == prompts
        )
        message = f"{'Updated the' if added.replaces else 'Saved a'} test: "
        message += f"“{shortened(prompts[-1], 80)}” expects {shortened(describe_expected(expected), 160)}"
        message += f", after {counted(len(prompts) - 1, 'earlier turn')}." if prompts[1:] else "."
        if buffer:
            message += f" {EVALS_FILE.name} has unsaved edits, so it was changed in the editor only."
        if not correction and await drafting.fails_at_once(runner, project, steps):
            message += " It fails with the built-in reasoner and mocked calls, which go another way."
        misrouted = any(difference.misrouted for difference in differences(expected, outcome))
        return wire.SavedTests(message, _place(test.node.span), test.id if misrouted else None)

    async def fix(self, params: wire.FixParams) -> wire.OfferedFixes:
        server, project = self.server, await self._project(params.uri)
        buffers = await server.analyse(lambda: dict(server.projects.files.buffers))
        require_readable_suite(project)
        goal = [Step(params.prompt, expected=Expectation(params.functions))]
        if params.test_id is not None:
            test = next((test for test in routing_tests(project) if test.id == params.test_id), None)
            if test is None or test.problems:
                raise SuiteError(test.problems[0].message if test else "That test is no longer in the file.")
            goal = steps_of(project, test)
        runner = await make_runner(server, await chosen_transport(server, params.reasoner))
        earlier = {
            "as it was when the project was opened": self.surveys.first_descriptions.get(project.entry, {})
        }
        search = FixSearch(runner, project, await chosen_transport(server, params.writer), buffers, earlier)
        verdict = await search.find(
            goal, lambda news: notify(server, wire.FIX_PROGRESS, wire.FixProgress(news))
        )
        return wire.OfferedFixes(verdict.message, tuple(map(self._offered, verdict.fixes)))

    async def _project(self, uri: str) -> Project:
        project = await self.server.project_for(uri)
        if project is None:
            raise SuiteError("There is no agent here any more.")
        return project

    async def _current_survey(self, uri: str) -> SuiteRun:
        """An edit cancels the survey under way, and the one after it is then awaited."""
        while True:
            project = await self._project(uri)
            require_readable_suite(project)
            task = self.surveys.start(project, retry=True)
            await asyncio.wait([task])
            if not task.cancelled():
                outcome = task.result()
                if isinstance(outcome, SuiteError):
                    raise outcome
                return outcome

    async def _edit_buffer(self, uri: str, version: int, added: saving.Saving) -> None:
        change = types.TextEdit(self.server.range(added.edit.span), added.edit.text)
        edit = types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, version), [change])
        params = types.ApplyWorkspaceEditParams(
            types.WorkspaceEdit(document_changes=[edit]), "Save a routing test"
        )
        if not (await self.server.workspace_apply_edit_async(params)).applied:
            raise SuiteError(f"Nothing was saved, because {EVALS_FILE.name} changed meanwhile. Try again.")

    def _offered(self, fix: Fix) -> wire.OfferedFix:
        span = fix.edit.span
        start, end = (span.source.position(offset, "utf-16") for offset in (span.start, span.end))
        return wire.OfferedFix(
            fix.title,
            fix.description,
            fix.detail,
            str(span.path),
            span.source.text,
            fix.after,
            (*start, *end),
            fix.edit.text,
        )


def _outcome(result: TestResult) -> wire.TestOutcome:
    failures = [wire.TestFailure(reason.message, Paths().place(reason.place)) for reason in result.problems]
    for played in result.failures:
        step = played.step
        assert step.expected
        message = "\n".join([headline(played), *(reason.message for reason in played.reasons)])
        compared = describe_expected(step.expected), describe_actual(played.outcome)
        failures.append(wire.TestFailure(message, Paths().place(step.place), *compared))
        # These show on the lines to change, where the author is typing.
        failures += [
            wire.TestFailure(f"“{shortened(step.prompt, 60)}”: {reason.message}", _place(reason.place))
            for reason in played.reasons
            if reason.place
        ]
    return wire.TestOutcome(
        result.test.id, result.status, result.seconds * 1000, tuple(failures), result.misrouted
    )


def _place(span: Span) -> Place:
    line, column = span.source.position(span.start, "utf-16")
    return Place(str(span.path), line + 1, column + 1)


def _command(name: str, *arguments: object) -> str:
    # VS Code decodes the arguments twice, so a percent sign must not be there to be decoded.
    written = json.dumps(arguments).replace("%", "\\u0025")
    return f"command:cuelight.{name}?{quote(written, safe='')}"
