"""What matching says about one prompt."""

from collections.abc import Callable
from enum import StrEnum

from attrs import field, frozen

from cuelight.project.model import Function
from cuelight.syntax.source import Span


class Tier(StrEnum):
    """The way that a function got into a slot. The first four are Copilot's, in its order."""

    NAME = "name"
    DESCRIPTION = "description"
    ACTION_NAME = "action_name"
    ACTION_MEANING = "action_meaning"
    REASONER = "reasoner"
    """No tier matched it, but it was available and the reasoner selected it."""


class Confidence(StrEnum):
    CONFIDENT = "confident"
    LIKELY = "likely"
    CLOSE_CALL = "close_call"


@frozen
class Ranked:
    function: Function
    score: float
    """From 0 to 1: the chance that it is the function to call."""
    tier: Tier | None
    """None when it has no slot."""
    available: bool
    """False when the agent has more than five actions and this one's description did not match."""


@frozen
class Explanation:
    """Why a function was or was not selected, from the scorer's own numbers."""

    reason: str
    words: tuple[str, ...]
    """The prompt's words that count for it, the weightiest first."""
    rival: Function | None
    margin: float
    place: Span | None
    """The text to change."""


@frozen
class ConfusablePair:
    first: Function
    second: Function
    similarity: float
    reason: str


@frozen
class Match:
    prompt: str
    ranking: tuple[Ranked, ...]
    """Every function, best first."""
    matched: tuple[Ranked, ...]
    """The slots, in the order that they were filled."""
    selected: Function | None
    confidence: Confidence
    model: str | None
    """None when only lexical scores were used."""
    notice: str = ""
    """Why there is no model, or not the right one for the language."""
    relevance: float = 0.0
    """The chance that the prompt wants any of the functions. One is selected from 0.5."""
    general: bool = False
    """Nothing is selected, and the prompt is small talk or needs only general knowledge or writing."""
    explainer: Callable[["Match", Function], Explanation] | None = field(default=None, repr=False, eq=False)

    def explain(self, function: Function) -> Explanation:
        assert self.explainer
        return self.explainer(self, function)
