"""Plays tests as mocked conversations, through the same code as the preview."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from attrs import frozen

from cuelight.evals.errors import SuiteError, first_mistake
from cuelight.evals.expectations import Expectation, Outcome, differences
from cuelight.evals.explanations import explain
from cuelight.evals.results import Reason, Step, StepResult, SuiteRun, TestResult
from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.matcher import Matcher
from cuelight.matching.messages import ModelUnavailable
from cuelight.orchestrator.card import Turn
from cuelight.orchestrator.json_values import map_text
from cuelight.orchestrator.limits import MAX_PROMPT_LENGTH
from cuelight.orchestrator.troubleshooting import unreadable_files
from cuelight.preview.conversation import Conversation, PreviewError, Settings, reasoner_for
from cuelight.project.model import Agent, Function, Project
from cuelight.reasoners.splitting import parts_of
from cuelight.reasoners.transport import Completion, Message, Tool, Transport, TransportError
from cuelight.rules.routing.suite import RoutingTest, routing_tests
from cuelight.syntax.source import Span

_NOT_THE_MODELS = "The language model gives no reason, so this is how matching sees it. "


async def _next_tick() -> None:
    await asyncio.sleep(0)


@frozen
class Runner:
    matcher: Matcher
    knowledge: LocalKnowledge
    transport: Transport | None = None
    """None for the built-in reasoner."""
    batch: int = 10_000
    """How many prompts are encoded at once. Nothing else can use the model meanwhile."""
    give_way: Callable[[], Awaitable[object]] = _next_tick
    """Awaited after each turn."""
    indexes: bool = True
    """False for a run that nobody asked for, which must not start on a large folder of documents."""

    async def run(
        self, project: Project, tests: Sequence[RoutingTest] | None = None, *, survey: bool = False
    ) -> SuiteRun:
        """A survey also sends the starters and the prompts that expect nothing, to see where they go."""
        began, agent = time.perf_counter(), agent_of(project)
        tests = routing_tests(project) if tests is None else tests
        played = {
            test: steps_of(project, test) for test in tests if not test.problems and (survey or test.expects)
        }
        starters = _starter_steps(agent, tests) if survey else []
        await self.prepare(project, [*(step for steps in played.values() for step in steps), *starters])
        results = [await self._run_test(project, test, played.get(test, ())) for test in tests]
        return SuiteRun(
            project,
            agent,
            reasoner_for(self.transport).label,
            self.matcher.encoder.status().model,
            tuple(results),
            tuple([result for step in starters for result in await self._try(project, step)]),
            _notes(project),
            time.perf_counter() - began,
        )

    async def prepare(self, project: Project, steps: Iterable[Step]) -> None:
        agent = agent_of(project)
        whole = [step.prompt for step in steps if len(step.prompt) <= MAX_PROMPT_LENGTH]
        # The built-in reasoner also matches each part of a prompt that may hold two requests.
        parts = [part for prompt in whole if not self.transport for part in parts_of(prompt)]
        prompts = list(dict.fromkeys([*whole, *parts]))
        try:
            for start in range(0, len(prompts), self.batch):
                turns = [(agent, prompt) for prompt in prompts[start : start + self.batch]]
                await asyncio.to_thread(self.matcher.prepare, turns)
            if prompts and self.indexes:
                await asyncio.to_thread(self.knowledge.index, project)
        except ModelUnavailable as error:
            raise _without_model(str(error)) from error

    async def play(
        self, project: Project, steps: Sequence[Step], *, explained: bool = True
    ) -> list[StepResult]:
        """One conversation. Raises PreviewError for a prompt that cannot be sent."""
        agent, results = agent_of(project), []
        transport = _Vital(self.transport) if self.transport else None
        settings = Settings(mock_delays=False)
        conversation = Conversation(self.matcher, self.knowledge, reasoner_for(transport), settings)
        for step in steps:
            turn = await conversation.ask(project, step.prompt)
            if transport and transport.failure:
                raise SuiteError(f"The tests stopped, because the language model failed. {transport.failure}")
            if turn.ranking and turn.choice.model is None:
                raise _without_model(self.matcher.encoder.status().reason or turn.choice.description)
            outcome = Outcome.of(turn)
            found = differences(step.expected, outcome) if step.expected else []
            why = partial(_why, conversation, project, turn, _NOT_THE_MODELS if transport else "")
            reasons = await explain(agent, turn, found, why) if explained else ()
            close_call = turn.choice.confidence == "close_call"
            results.append(StepResult(step, outcome, turn.ranking, close_call, tuple(found), reasons))
            await self.give_way()
        return results

    async def _run_test(self, project: Project, test: RoutingTest, steps: Sequence[Step]) -> TestResult:
        name = project.redact(test.name)
        if not steps:
            # A malformed item is Microsoft's tool's business, unless it has something of ours in it.
            ours = test.node["extensions"]["cuelight"] or any(turn.expectation for turn in test.turns)
            return TestResult(
                test, name, problems=tuple(Reason(p.message, p.span) for p in test.problems if ours)
            )
        began = time.perf_counter()
        try:
            played = await self.play(project, steps)
        except PreviewError as error:
            return TestResult(
                test, name, problems=(Reason(str(error), test.node.head),) if test.expects else ()
            )
        return TestResult(test, name, tuple(played), seconds=time.perf_counter() - began)

    async def _try(self, project: Project, step: Step) -> list[StepResult]:
        try:
            return await self.play(project, [step])
        except PreviewError:
            return []  # A blank or endless starter has its own finding.


def agent_of(project: Project) -> Agent:
    if project.agent is None:
        raise SuiteError(f"{project.root.name} has no agent that can be read, so there is nothing to test.")
    return project.agent


def require_readable_suite(project: Project) -> None:
    if project.evals and (mistake := first_mistake(project.evals)):
        raise SuiteError(f"{mistake.span.path.name}, line {mistake.span.line}: {mistake.message}")


def steps_of(project: Project, test: RoutingTest) -> list[Step]:
    """With private values masked, as they are in the turns that the steps are compared with."""
    steps = []
    for turn in test.turns:
        written = map_text(turn.expectation.plain(), project.redact)
        expected = Expectation.read(written) if turn.expects else None
        steps.append(Step(project.redact(turn.prompt), turn.node["prompt"].span, expected))
    return steps


def _starter_steps(agent: Agent, tests: Sequence[RoutingTest]) -> list[Step]:
    tested = {test.turns[0].prompt for test in tests if not test.problems}
    shown = {s.text: s for s in agent.starters if not s.hidden and s.text not in tested}
    return [Step(text, starter.node["text"].span) for text, starter in shown.items()]


async def _why(
    conversation: Conversation, project: Project, turn: Turn, preface: str, function: Function
) -> Reason:
    answer = await conversation.why(
        project, turn.metadata.request_id, turn.prompt, function.action_id, function.name
    )
    for source in (document.source for document in project.documents):
        if answer.place and source.path == Path(answer.place.file):
            start = source.offset(answer.place.line - 1, answer.place.column - 1)
            return Reason(preface + answer.reason, Span(source, start, start))
    return Reason(preface + answer.reason, function.description_node.head)


def _notes(project: Project) -> tuple[Reason, ...]:
    notes = [Reason(project.redact(trouble.message), trouble.place) for trouble in unreadable_files(project)]
    for action in agent_of(project).actions:
        for runtime in (runtime for runtime in action.runtimes if runtime.discovers_tools):
            message = f"Tests connect to no MCP server, so they see only the pinned tools of {action.name}."
            notes.append(Reason(message, runtime.node["spec"]["url"].head))
    return tuple(notes)


def _without_model(reason: str) -> SuiteError:
    return SuiteError(f"Routing tests need the model, because words alone give other answers. {reason}")


class _Vital:
    """Notes a transport's failure. The turn would show it as no call, which a test may be expecting."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.failure = ""

    @property
    def label(self) -> str:
        return self._transport.label

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        try:
            return await self._transport.complete(messages, tools)
        except TransportError as error:
            if error.kind != "refused":  # A refusal is the model's answer.
                self.failure = str(error)
            raise
