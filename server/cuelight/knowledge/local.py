"""Knowledge capabilities on local files: what the turn loop, the editor and the command line call."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cuelight.knowledge.choice import choose
from cuelight.knowledge.evidence import Evidence
from cuelight.knowledge.index import Index
from cuelight.knowledge.progress import Cancelled, Progress
from cuelight.knowledge.search import Searcher
from cuelight.matching.encoder import Wait
from cuelight.matching.matcher import Matcher
from cuelight.matching.result import Match
from cuelight.orchestrator.records import CapabilityChoice, CapabilityUse
from cuelight.project.model import Capability, Project


class LocalKnowledge:
    """Safe to call from any thread."""

    def __init__(
        self, matcher: Matcher, *, wait: bool = True, on_progress: Callable[[Progress], None] | None = None
    ) -> None:
        """Without `wait`, indexing runs in the background, and a search that it would delay goes by words."""
        self._encoder = matcher.encoder
        self._index = Index(self._encoder, on_progress, waits=wait)

    def choose(self, project: Project, match: Match) -> CapabilityChoice:
        if not project.agent or not project.agent.capabilities:
            return CapabilityChoice((), True, "The agent declares no capability.")
        wait = Wait.BRIEFLY if match.selected and not self._index.waits else Wait.FULLY
        return choose(Evidence(project, project.agent, match, self._encoder, self._index, wait))

    def search(self, project: Project, capability: Capability, search_text: str) -> CapabilityUse:
        started = time.perf_counter()
        outcome = Searcher(self._encoder, self._index).search(project, capability, search_text)
        latency_ms = round((time.perf_counter() - started) * 1000)
        log = tuple(map(project.redact, outcome.log))
        return CapabilityUse(capability, outcome.status, search_text, outcome.results, latency_ms, log)

    def index(self, project: Project) -> None:
        """Brings every source up to date before it returns, unless it is cancelled."""
        run = self._index.new_run(project.root)
        try:
            with suppress(Cancelled):
                self._index.update(project, run)
        finally:
            run.finish()

    def start(self, project: Project) -> None:
        """The same in the background. After `cancel` it does nothing, until a search needs the index."""
        self._index.start(project)

    def cancel(self, root: Path) -> None:
        self._index.cancel(root)

    def close(self) -> None:
        self._index.cancel(None)
