"""What happens in a turn. Secrets are already removed, and the card is computed from these alone."""

from datetime import datetime
from typing import TypeAlias, TypeVar

from attrs import frozen

from cuelight.matching.result import Match
from cuelight.orchestrator.card import Request, Response
from cuelight.orchestrator.records import Call, CallResult, CapabilityUse, Citation, Trouble
from cuelight.project.model import Agent, Function, Project
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json


@frozen
class Plan:
    """A call as it would go out."""

    call: Call
    mocked: bool
    request: Request | None = None
    """None when there is nothing to send, and so nothing to confirm."""
    origin: str = ""
    """The scheme, host and port, as they may be shown."""
    variables: tuple[str, ...] = ()
    """The masked variables whose values it carries."""
    credential: str = ""
    """Where it carries the user's key or token, such as "the Authorization header"."""
    sendable: bool = True


@frozen
class BoundCard:
    template: Json
    data: Json
    place: Span | None


@frozen
class Outcome:
    result: CallResult
    status_text: str
    origin: str = ""
    request: Request | None = None
    response: Response | None = None
    latency_ms: float = 0
    troubles: tuple[Trouble, ...] = ()
    cards: tuple[BoundCard, ...] = ()


@frozen
class Interval:
    """Milliseconds from the start of the turn."""

    start: float
    end: float


@frozen
class Matched:
    match: Match
    interval: Interval


@frozen
class Asked:
    function: Function
    allowed: bool
    interval: Interval


@frozen
class Executed:
    outcome: Outcome
    interval: Interval

    @property
    def call(self) -> Call:
        return self.outcome.result.call


@frozen
class Searched:
    use: CapabilityUse
    interval: Interval


Event: TypeAlias = Matched | Asked | Executed | Searched | Trouble
_Kind = TypeVar("_Kind", bound=Event)


@frozen
class Trace:
    project: Project
    agent: Agent
    prompt: str
    conversation_id: str
    request_id: str
    reasoner: str
    started: datetime
    reply: str
    citations: tuple[Citation, ...] = ()
    events: tuple[Event, ...] = ()
    duration_ms: float = 0
    skipped_because: str = ""
    """Why the prompt never reached matching."""

    def of(self, kind: type[_Kind]) -> list[_Kind]:
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def match(self) -> Match | None:
        """For the whole prompt. None when a function was called directly."""
        return next((event.match for event in self.of(Matched)), None)

    def deciding_match(self, function: Function) -> Match | None:
        """The match that selected a function: that of the whole prompt, or of a part of it."""
        return next((event.match for event in self.of(Matched) if event.match.selected is function), None)
