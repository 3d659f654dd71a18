"""Keeps, for each project, where its tests and starters go now. CodeLenses and the routing map show that."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from attrs import evolve

from cuelight.evals.errors import SuiteError
from cuelight.lsp.server import CuelightServer
from cuelight.project.model import Project

if TYPE_CHECKING:
    from cuelight.evals.results import SuiteRun
    from cuelight.evals.runner import Runner
    from cuelight.matching.messages import ModelStatus
    from cuelight.reasoners.transport import Transport

Survey: TypeAlias = "asyncio.Task[SuiteRun | SuiteError]"

# A turn in the preview waits behind a batch, so batches are small.
_BATCH = 16


async def make_runner(server: CuelightServer, transport: "Transport | None" = None) -> "Runner":
    await server.load("cuelight.evals.runner")
    from cuelight.evals.runner import Runner

    # An empty job waits behind every edit, so turns pause while diagnostics are being worked out.
    return Runner(server.matcher, server.knowledge, transport, _BATCH, lambda: server.analyse(lambda: None))


class Surveys:
    """Everything is kept by a project's entry file."""

    def __init__(self, server: CuelightServer) -> None:
        self._server = server
        self._started: dict[Path, tuple[Project, Survey]] = {}
        self._failed: set[Path] = set()
        self._watches_model = False
        self.latest: dict[Path, SuiteRun] = {}
        """It may be of an earlier snapshot."""
        self.first_descriptions: dict[Path, dict[tuple[str, str], str]] = {}

    def note(self, project: Project) -> bool:
        """Stops work on the snapshot that this one replaces. True for a project's first."""
        surveyed, survey = self._started.get(project.entry, (None, None))
        if survey and surveyed is not project:
            survey.cancel()
            del self._started[project.entry]
        is_first = project.entry not in self.first_descriptions
        if is_first:
            functions = project.agent.functions if project.agent else ()
            self.first_descriptions[project.entry] = {f.key: f.description for f in functions}
        return is_first

    def start(self, project: Project, *, retry: bool = False) -> Survey:
        self.note(project)
        if project.entry not in self._started or (retry and project.entry in self._failed):
            self._failed.discard(project.entry)
            self._started[project.entry] = project, self._server.spawn(self._survey(project))
        return self._started[project.entry][1]

    async def _survey(self, project: Project) -> "SuiteRun | SuiteError":
        server = self._server
        runner = evolve(await make_runner(server), indexes=False)
        if not self._watches_model:
            self._watches_model = True
            server.matcher.encoder.add_listener(lambda status: server.soon(self._model_changed, status))
        try:
            if (status := server.matcher.encoder.status()).unavailable:
                # Asking would try to load it again, at every pause in typing.
                raise SuiteError(f"The routing map needs the model. {status.reason}")
            outcome = self.latest[project.entry] = await runner.run(project, survey=True)
        except SuiteError as error:
            self._failed.add(project.entry)
            if self.latest.pop(project.entry, None):
                self._refresh_lenses()
            return error
        self._refresh_lenses()
        return outcome

    def _model_changed(self, status: "ModelStatus") -> None:
        if status.state == "ready":
            for entry in self._failed & self._started.keys():
                self.start(self._started[entry][0], retry=True)

    def _refresh_lenses(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self._server.workspace_code_lens_refresh(None)
