"""The turn loop: everything that a reasoner does goes through here and leaves an event."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from attrs import define, evolve, field

from cuelight.matching.result import Match
from cuelight.orchestrator.confirmation import Approvals
from cuelight.orchestrator.events import Asked, Event, Executed, Interval, Matched, Outcome, Plan, Searched
from cuelight.orchestrator.interfaces import Executor, Knowledge
from cuelight.orchestrator.json_values import well_formed
from cuelight.orchestrator.limits import TURN_SECONDS
from cuelight.orchestrator.records import (
    Call,
    CallResult,
    CapabilityChoice,
    CapabilityUse,
    Exchange,
    Trouble,
)
from cuelight.orchestrator.troubleshooting import missing_argument_troubles
from cuelight.project.model import Agent, Capability, Project


@define
class RunningTurn:
    """Implements TurnContext."""

    project: Project
    agent: Agent
    prompt: str
    history: Sequence[Exchange]
    rank: Callable[[Agent, str], Awaitable[Match]]
    knowledge: Knowledge
    executor: Executor
    approvals: Approvals
    redact: Callable[[str], str]
    call_seconds: float
    events: list[Event] = field(factory=list, init=False)
    _began: float = field(factory=time.perf_counter, init=False)

    @property
    def elapsed_ms(self) -> float:
        return (time.perf_counter() - self._began) * 1000

    @property
    def match(self) -> Match:
        return next(event.match for event in self.events if isinstance(event, Matched))

    async def match_part(self, text: str) -> Match:
        start = self.elapsed_ms
        match = await self.rank(self.agent, text)
        self.events.append(Matched(match, Interval(start, self.elapsed_ms)))
        return match

    async def call(self, call: Call) -> CallResult:
        outcome = await self._attempt(self.executor.plan(_with_path_checked(call)))
        end = self.elapsed_ms
        self.events.append(Executed(outcome, Interval(max(end - outcome.latency_ms, 0), end)))
        return outcome.result

    async def choose_capabilities(self, match: Match) -> CapabilityChoice:
        if not self.agent.capabilities:
            return CapabilityChoice((), keeps_function=True)
        return await asyncio.to_thread(self.knowledge.choose, self.project, match)

    async def use(self, capability: Capability, search_text: str, reason: str = "") -> CapabilityUse:
        start, redact = self.elapsed_ms, self.redact
        found = await asyncio.to_thread(self.knowledge.search, self.project, capability, search_text)
        use = evolve(
            found,
            reason=redact(reason or found.reason),
            results=tuple(evolve(p, text=redact(p.text), title=redact(p.title)) for p in found.results),
            log=tuple(map(redact, found.log)),
        )
        self.events.append(Searched(use, Interval(start, self.elapsed_ms)))
        return use

    def report(self, trouble: Trouble) -> None:
        self.events.append(evolve(trouble, message=self.redact(well_formed(trouble.message))))

    async def _attempt(self, plan: Plan) -> Outcome:
        call = plan.call
        if call.missing:
            failure = f"{call.function.name} still needs {', '.join(call.missing)}."
            result = CallResult(call, "missing_arguments", plan.mocked, failure=failure)
            return Outcome(result, "Arguments missing", "Not run", troubles=missing_argument_troubles(call))
        if self.approvals.due(plan):
            start = self.elapsed_ms
            allowed = await self.approvals.ask(plan, self.agent.action_of(call.function))
            self.events.append(Asked(call.function, allowed, Interval(start, self.elapsed_ms)))
            if not allowed:
                failure = f"The call to {call.function.name} was not confirmed, so nothing was sent."
                result = CallResult(call, "declined", plan.mocked, failure=failure)
                declined = Trouble("declined", f"{failure} {self.approvals.hint}".strip(), severity="info")
                return Outcome(result, "Declined", "Not run", plan.request, troubles=(declined,))
        return await self.executor.run(plan, min(self.call_seconds, self._seconds_left()))

    def _seconds_left(self) -> float:
        """Only calls use up the turn: the user's thinking and a local model's speed are not Copilot's."""
        spent = sum(event.outcome.latency_ms for event in self.events if isinstance(event, Executed))
        return max(max(TURN_SECONDS, self.call_seconds) - spent / 1000, 0)


def _with_path_checked(call: Call) -> Call:
    """A function's own `parameters` may leave out one that its operation's path cannot do without."""
    operation = call.function.operation
    in_path = (p.name for p in operation.parameters if p.location == "path") if operation else ()
    lacking = [name for name in in_path if call.arguments.get(name) in (None, "")]
    return evolve(call, missing=tuple(dict.fromkeys([*call.missing, *lacking]))) if lacking else call
