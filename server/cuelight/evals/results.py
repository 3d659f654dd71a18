"""What a run of routing tests found."""

from functools import cached_property
from typing import Literal

from attrs import field, frozen

from cuelight.evals.expectations import Difference, Expectation, Outcome
from cuelight.orchestrator.card import RankedFunction
from cuelight.project.model import Agent, Function, Project
from cuelight.rules.routing.suite import RoutingTest, routing_tests
from cuelight.syntax.source import Span

Status = Literal["passed", "failed", "skipped"]


@frozen
class Step:
    """A prompt to send, and what must come of it."""

    prompt: str
    place: Span | None = None
    expected: Expectation | None = None


@frozen
class Reason:
    """One cause of a failure, with the text to change."""

    message: str
    place: Span | None = None


@frozen
class StepResult:
    step: Step
    outcome: Outcome
    ranking: tuple[RankedFunction, ...] = field(repr=False)
    close_call: bool
    differences: tuple[Difference, ...] = ()
    reasons: tuple[Reason, ...] = ()

    @property
    def misrouted(self) -> bool:
        return any(difference.misrouted for difference in self.differences)

    @property
    def lost(self) -> list[str]:
        """The functions that it should have reached and did not, as the test names them."""
        return [difference.name for difference in self.differences if difference.kind == "not_selected"]

    @property
    def takers(self) -> set[tuple[str, str]]:
        """The keys of the functions that it reached against the test."""
        return {(d.call.action, d.name) for d in self.differences if d.kind == "unexpected" and d.call}


@frozen
class TestResult:
    test: RoutingTest
    name: str
    """The test's, with private values masked."""
    steps: tuple[StepResult, ...] = ()
    problems: tuple[Reason, ...] = ()
    """Why it could not be run as written."""
    seconds: float = 0

    @property
    def misrouted(self) -> bool:
        return any(step.misrouted for step in self.steps)

    @property
    def failures(self) -> list[StepResult]:
        return [step for step in self.steps if step.differences]

    @property
    def status(self) -> Status:
        return "failed" if self.problems or self.failures else "passed" if self.test.expects else "skipped"


@frozen(eq=False)
class SuiteRun:
    project: Project = field(repr=False)
    agent: Agent = field(repr=False)
    reasoner: str
    model: str
    results: tuple[TestResult, ...]
    starters: tuple[StepResult, ...] = ()
    """Those that no test repeats. Only a survey sends them."""
    notes: tuple[Reason, ...] = ()
    """What is wrong with the agent's files, which may be the real cause of failures."""
    seconds: float = 0

    def count(self, status: Status) -> int:
        return sum(result.status == status for result in self.results)

    @property
    def summary(self) -> str:
        return ", ".join(f"{self.count(status):,} {status}" for status in ("passed", "failed", "skipped"))

    @property
    def provenance(self) -> str:
        return f"Simulated, with mocked calls. Reasoner: {self.reasoner}. Matching: {self.model}."

    @cached_property
    def steps(self) -> list[StepResult]:
        return [*(step for result in self.results for step in result.steps), *self.starters]

    @cached_property
    def unreached(self) -> list[Function]:
        """The functions that no turn with an expectation called. A part of a suite cannot tell."""
        if len(self.results) < len(routing_tests(self.project)):
            return []
        tested = [step for step in self.steps if step.step.expected]
        reached = {key for step in tested for key in step.outcome.route}
        return [function for function in self.agent.functions if function.key not in reached]
