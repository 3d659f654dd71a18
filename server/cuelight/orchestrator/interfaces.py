"""What the turn loop asks of reasoners, runtimes and knowledge sources, and what it offers a reasoner."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen

from cuelight.matching.result import Match
from cuelight.orchestrator.events import Outcome, Plan
from cuelight.orchestrator.records import (
    Call,
    CallResult,
    CapabilityChoice,
    CapabilityUse,
    Citation,
    Exchange,
    Trouble,
)
from cuelight.project.model import Agent, Capability, Project


@frozen
class Reply:
    text: str
    """Plain text with line breaks. `[1]` cites the first of `citations`."""
    citations: tuple[Citation, ...] = ()


class TurnContext(Protocol):
    """One turn in progress. Whatever a reasoner does through it ends up on the card."""

    @property
    def agent(self) -> Agent: ...

    @property
    def prompt(self) -> str: ...

    @property
    def history(self) -> Sequence[Exchange]: ...

    @property
    def match(self) -> Match:
        """For the whole prompt."""

    async def match_part(self, text: str) -> Match:
        """For one request of several, or for a follow-up put in full."""

    async def call(self, call: Call) -> CallResult:
        """Record the selection, ask for confirmation where it is due, and run it."""

    async def choose_capabilities(self, match: Match) -> CapabilityChoice: ...

    async def use(self, capability: Capability, search_text: str, reason: str = "") -> CapabilityUse: ...

    def report(self, trouble: Trouble) -> None: ...

    def redact(self, text: str) -> str:
        """Masks secrets and private values."""


class Reasoner(Protocol):
    """Keeps no state: all that it knows of the conversation is in `turn.history`."""

    @property
    def label(self) -> str:
        """What the card names as having made the choice."""

    async def respond(self, turn: TurnContext) -> Reply: ...


class Knowledge(Protocol):
    """Both methods block, so the turn loop calls them off the event loop."""

    def choose(self, project: Project, match: Match) -> CapabilityChoice: ...

    def search(self, project: Project, capability: Capability, search_text: str) -> CapabilityUse: ...


class Executor(Protocol):
    """Runs calls on whichever runtime they belong to. Nothing that it returns holds a secret."""

    def plan(self, call: Call) -> Plan:
        """What would be sent. Sends nothing."""

    async def run(self, plan: Plan, limit_seconds: float) -> Outcome: ...
