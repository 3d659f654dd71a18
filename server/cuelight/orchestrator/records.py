"""What reasoners, runtimes and knowledge sources tell the turn. Secrets are already removed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from attrs import field, frozen

from cuelight.project.model import Capability, Function
from cuelight.syntax.source import Span
from cuelight.syntax.tree import Json

ExecutionStatus = Literal[
    "ok", "failed", "timed_out", "throttled", "declined", "missing_arguments", "not_simulated"
]
CapabilityStatus = Literal["not_used", "ok", "failed", "not_simulated"]
Gravity = Literal["error", "warning", "info"]


@frozen
class Call:
    """A selected function with its arguments."""

    function: Function
    arguments: Mapping[str, Json]
    missing: tuple[str, ...] = ()
    """Required parameters that have no value. The call is then recorded but not run."""
    origins: Mapping[str, str] = field(factory=dict)
    """For each argument, a short phrase such as 'from "three days" in the prompt'."""


@frozen
class Citation:
    title: str
    subtitle: str = ""
    url: str | None = None
    file: Path | None = None


@frozen
class CallResult:
    call: Call
    status: ExecutionStatus
    mocked: bool
    body: Json = None
    """The response as Copilot's model would get it: parsed where it is JSON, and cut to the limits."""
    items: tuple[Json, ...] = ()
    """The results in it, as `data_path` or the usual aliases pick them."""
    citations: tuple[Citation, ...] = ()
    failure: str = ""
    """One sentence, when the status is not "ok"."""


@frozen
class Passage:
    source: Path
    text: str
    score: float
    title: str = ""
    location: str = ""
    """Such as "page 3"."""
    line: int | None = None


@frozen
class CapabilityUse:
    capability: Capability
    status: CapabilityStatus
    search_text: str = ""
    results: tuple[Passage, ...] = ()
    latency_ms: int = 0
    log: tuple[str, ...] = ()
    reason: str = ""
    """Why it was chosen."""


@frozen
class CapabilityChoice:
    capabilities: tuple[Capability, ...]
    keeps_function: bool
    """Whether the function that matching selected should run too."""
    reason: str = ""


@frozen
class Offer:
    """A button that deals with a problem."""

    kind: Literal["retry", "connect_mcp", "stand_in", "credential"]
    label: str
    target: str = ""
    """The action's id, or for "stand_in" the capability's name."""


@frozen
class Trouble:
    code: str
    message: str
    place: Span | None = None
    severity: Gravity = "warning"
    offer: Offer | None = None


@frozen
class Exchange:
    """An earlier turn of the conversation."""

    prompt: str
    reply: str
    results: tuple[CallResult, ...] = ()
    uses: tuple[CapabilityUse, ...] = ()
