"""A finished turn, as `ask --format json` prints it and as the editor receives it.

Every field is plain JSON with secrets removed, and every sentence is final: whoever shows a turn adds no
wording and counts nothing. All text is untrusted and must be shown as text.
"""

from typing import Literal

from attrs import frozen

from cuelight.orchestrator.records import CapabilityStatus, ExecutionStatus, Gravity, Offer
from cuelight.syntax.tree import Json

Tone = Literal["good", "neutral", "warning", "bad"]


@frozen
class Place:
    """Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1


@frozen
class Advice:
    """An entry under troubleshooting."""

    code: str
    message: str
    severity: Gravity = "warning"
    file: str | None = None
    line: int | None = None
    column: int | None = None
    offer: Offer | None = None


@frozen
class Metadata:
    agent_name: str
    agent_id: str
    agent_version: str
    conversation_id: str
    request_id: str
    is_local: bool = False
    """The agent has not been provisioned, so its id has no title id yet."""
    environment: str = ""
    knowledge_summary: str = ""


@frozen
class Count:
    label: str
    value: int
    tone: Tone = "neutral"


@frozen
class Choice:
    """What made the choice, and how sure it was."""

    reasoner: str
    model: str | None = None
    """The matching model. None when matching was lexical."""
    confidence: Literal["confident", "likely", "close_call"] | None = None
    confidence_text: str = ""
    description: str = ""
    """One line that names the reasoner and the model, or says why there was no model."""


@frozen
class RankedFunction:
    function: str
    action: str
    score: float
    """From 0 to 1."""
    matched: bool = False
    selected: bool = False


@frozen
class MatchedFunction:
    function: str
    action: str
    tier: str
    """One of name, description, action_name, action_meaning, reasoner and direct. Empty in a real log."""
    tier_text: str = ""
    score: float | None = None
    selected: bool = False
    place: Place | None = None


@frozen
class SelectedFunction:
    function: str
    action: str
    arguments: dict[str, Json]
    missing: tuple[str, ...]
    origins: dict[str, str]
    """For each argument, a phrase that says where its value came from."""
    place: Place | None = None


@frozen
class ActionEntry:
    id: str
    """As `action` has it elsewhere in the turn."""
    name: str
    full_id: str
    version: str
    matched: tuple[MatchedFunction, ...] = ()
    empty_state: str = ""
    """Copilot's words for the step at which this action dropped out."""
    place: Place | None = None


@frozen
class Request:
    method: str
    url: str
    headers: dict[str, str]
    body: Json = None


@frozen
class Response:
    status: int
    headers: dict[str, str]
    body: Json = None


@frozen
class Execution:
    """There is one for each entry of `Turn.selected`, in the same order, except in a real log."""

    function: str
    action: str
    status: ExecutionStatus
    status_text: str
    """Such as "200 OK" or "Timed out after 10 s"."""
    tone: Tone
    mocked: bool
    origin: str = ""
    """Such as "Live call" or "Mocked from the response schema"."""
    started: str = ""
    ended: str = ""
    latency_ms: int | None = None
    request: Request | None = None
    response: Response | None = None
    error: str = ""
    curl: str = ""


@frozen
class CapabilityResult:
    source: str
    text: str
    title: str = ""
    location: str = ""
    line: int | None = None
    score: float | None = None


@frozen
class CapabilityEntry:
    name: str
    status: CapabilityStatus
    status_text: str
    """Such as "Not used" or "Success, 3 results in 12 ms"."""
    tone: Tone
    scope: tuple[str, ...] = ()
    reason: str = ""
    search_text: str = ""
    results: tuple[CapabilityResult, ...] = ()
    latency_ms: int | None = None
    log: tuple[str, ...] = ()
    place: Place | None = None
    offer: Offer | None = None


@frozen
class Source:
    """A citation. `[1]` in the reply is the first. Only an http or https address is given as `url`."""

    title: str
    subtitle: str = ""
    url: str | None = None
    file: str | None = None


@frozen
class AdaptiveCard:
    """A template to expand with `data` as its `$root`, and then to draw."""

    function: str
    action: str
    template: Json
    data: Json
    image_hosts: tuple[str, ...] = ()
    """The only hosts that images may load from, by https. "*.example.com" stands for its subdomains."""
    image_note: str = ""
    """What to say of an image that is held back."""
    place: Place | None = None
    """The template, for when it cannot be drawn."""


@frozen
class Step:
    """A bar of the timeline. Times count from the start of the turn."""

    kind: Literal["match", "confirm", "execute", "search", "reason"]
    label: str
    start_ms: float
    duration_ms: float
    tone: Tone = "neutral"


@frozen
class Turn:
    prompt: str
    reply: str
    """Plain text with line breaks."""
    has_card: bool
    metadata: Metadata
    choice: Choice
    headline: str = ""
    """One line for a folded card. Without a card, the line that says why there is none."""
    tone: Tone = "neutral"
    summary: tuple[Count, ...] = ()
    ranking: tuple[RankedFunction, ...] = ()
    matched: tuple[MatchedFunction, ...] = ()
    selected: tuple[SelectedFunction, ...] = ()
    executions: tuple[Execution, ...] = ()
    actions: tuple[ActionEntry, ...] = ()
    empty_state: str = ""
    """Copilot's words for the step at which functions dropped out of the turn."""
    capabilities: tuple[CapabilityEntry, ...] = ()
    troubleshooting: tuple[Advice, ...] = ()
    citations: tuple[Source, ...] = ()
    adaptive_cards: tuple[AdaptiveCard, ...] = ()
    timeline: tuple[Step, ...] = ()
    started: str = ""
    duration_ms: float = 0
    simulated: bool = True
    """False for a card read from a real log."""


@frozen
class Why:
    """The answer to "why not this one?", or for a selected function, why it was."""

    function: str
    action: str
    reason: str
    score: float
    words: tuple[str, ...] = ()
    rival: str | None = None
    margin: float = 0
    place: Place | None = None


Answer = Literal["allow", "always", "cancel"]


@frozen
class Button:
    answer: Answer
    label: str


@frozen
class Confirmation:
    """What the user is asked before a call."""

    function: str
    action: str
    title: str
    body: str
    destination: str
    """The method and address."""
    data: Json
    notes: tuple[str, ...]
    """Why it is asked, whether it is mocked, and each masked variable or credential that it carries."""
    mocked: bool
    buttons: tuple[Button, ...]
