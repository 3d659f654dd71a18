"""Knowledge capabilities on local files."""

from collections.abc import Callable
from pathlib import Path

from cuelight.knowledge.progress import Progress
from cuelight.matching.matcher import Matcher
from cuelight.matching.result import Match
from cuelight.orchestrator.records import CapabilityChoice, CapabilityUse
from cuelight.project.model import Capability, Project


class LocalKnowledge:
    def __init__(
        self, matcher: Matcher, *, wait: bool = True, on_progress: Callable[[Progress], None] | None = None
    ) -> None:
        self._encoder = matcher.encoder

    def choose(self, project: Project, match: Match) -> CapabilityChoice:
        declared = project.agent.capabilities if project.agent and not match.selected else ()
        return CapabilityChoice(declared[:1], True, "No function was selected.")

    def search(self, project: Project, capability: Capability, search_text: str) -> CapabilityUse:
        return CapabilityUse(capability, "not_simulated", search_text, log=("Nothing stands in for it.",))

    def index(self, project: Project) -> None:
        """Nothing is indexed yet."""

    def start(self, project: Project) -> None:
        """Nothing is indexed yet."""

    def cancel(self, root: Path) -> None:
        """Nothing is indexed yet."""

    def close(self) -> None:
        """Nothing is indexed yet."""
