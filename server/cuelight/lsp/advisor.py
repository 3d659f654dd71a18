"""Warms the model, and keeps an insight into each open project without ever delaying its diagnostics."""

import asyncio
from pathlib import Path
from typing import Any

from cuelight.ide.insight import Insight
from cuelight.lsp.diagnostics import Publisher
from cuelight.lsp.server import CuelightServer
from cuelight.matching.messages import ModelStatus
from cuelight.project.model import Project

# Longer than the gap between keystrokes, so that half-typed descriptions are not encoded.
_PAUSE_SECONDS = 0.25


class Advisor:
    def __init__(self, server: CuelightServer, publisher: Publisher) -> None:
        self.server = server
        self.publisher = publisher
        self.insights: dict[Path, Insight] = {}
        """By each project's entry file."""
        self._advised: dict[Path, object] = {}
        self._wake = asyncio.Event()
        self._is_running = False

    def refresh(self, project: Project | None = None) -> None:
        self._wake.set()
        if project and project.agent and not self._is_running:
            self._is_running = True
            self.server.spawn(self._run())

    async def _run(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        await self.server.load("cuelight.preview.conversation")
        await self.server.load("cuelight.ide.advice")
        encoder = self.server.matcher.encoder
        encoder.add_listener(lambda status: self.server.soon(self._model_changed, status))
        self._model_changed(encoder.status())
        encoder.start()
        while True:
            self._wake.clear()
            for entry in self.insights.keys() - self.publisher.checked.keys():
                del self.insights[entry], self._advised[entry]
            for checked in list(self.publisher.checked.values()):
                if self.server.has_attention(checked.project):
                    await asyncio.wait([self.server.spawn(self._advise(checked.project))])
            await self._wake.wait()
            while self._wake.is_set():
                self._wake.clear()
                await asyncio.sleep(_PAUSE_SECONDS)

    def _model_changed(self, status: ModelStatus) -> None:
        if status.state != "idle":
            self.server.protocol.notify(
                "cuelight/status", {"model": status.state, "detail": status.reason or status.model}
            )
        self.refresh()

    async def _advise(self, project: Project) -> None:
        server, entry = self.server, project.entry
        matcher, knowledge, last_prompt = server.matcher, server.knowledge, server.last_prompts.get(entry)
        inputs = (project, last_prompt, matcher.encoder.state == "ready")

        def outdated() -> bool:
            checked = self.publisher.checked.get(entry)
            return checked is None or checked.project is not project

        def gather() -> Insight | None:
            from cuelight.ide.advice import gather_insight

            return gather_insight(project, matcher, knowledge, last_prompt, outdated)

        if self._advised.get(entry) != inputs and (insight := await asyncio.to_thread(gather)):
            self.insights[entry], self._advised[entry] = insight, inputs
            self.publisher.add_hints(project, insight.hints)


def register(server: CuelightServer, publisher: Publisher) -> Advisor:
    advisor = Advisor(server, publisher)
    server.on_snapshot(advisor.refresh)
    server.on_attention(advisor.refresh)

    @server.feature("cuelight/retryModel")
    async def retry_model(_: dict[str, Any]) -> None:
        await server.load("cuelight.preview.conversation")
        server.matcher.encoder.start()

    return advisor
