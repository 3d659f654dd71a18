"""Where a project's known prompts lead. It is worked out in the background, and hovers only read it."""

from collections.abc import Mapping
from typing import Literal

from attrs import frozen

from cuelight.matching.result import Match
from cuelight.orchestrator.records import Call
from cuelight.rules.finding import Finding

PromptKind = Literal["last prompt", "starter", "test"]


@frozen
class Route:
    kind: PromptKind
    match: Match
    call: Call | None
    capabilities: tuple[str, ...]


@frozen
class Insight:
    routes: Mapping[str, Route]
    """By prompt."""
    hints: tuple[Finding, ...]
