"""One running preview: its conversation, its options and the work that it has in flight."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from attrs import evolve

from cuelight.lsp import preview_messages as wire
from cuelight.lsp.preview_client import chosen_transport, credential, notify, request
from cuelight.lsp.server import CuelightServer
from cuelight.orchestrator.card import Answer, Confirmation, Turn
from cuelight.orchestrator.confirmation import Approvals
from cuelight.orchestrator.limits import MAX_PROMPT_LENGTH
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.records import Trouble
from cuelight.orchestrator.text import turn_text
from cuelight.orchestrator.troubleshooting import RETRY, not_connected, unreadable_files
from cuelight.preview.conversation import Conversation, PreviewError, Settings, is_command, reasoner_for
from cuelight.preview.secrets import Vault
from cuelight.project.model import Project
from cuelight.runtimes.addresses import Address
from cuelight.runtimes.security import Scheme

T = TypeVar("T")

UNTRUSTED = "This workspace is not trusted, so nothing is sent from it. Trust it to turn live calls on."

_NO_PROJECT = Trouble(
    "not_connected",
    "Not connected. This file or folder is no part of a declarative agent, plugin or message extension. "
    "Open one of the agent's files and start again. A TypeSpec project must be compiled first.",
    severity="error",
    offer=RETRY,
)


class Preview:
    def __init__(self, server: CuelightServer, path: Path) -> None:
        self.id = str(uuid4())
        self.server = server
        self.path = path
        self.project: Project | None = None
        """The snapshot that was last looked at."""
        self.options = wire.PreviewOptions()
        self.conversation = Conversation(
            server.matcher,
            server.knowledge,
            approvals=Approvals(self._confirm),
            vault=Vault(ask=self._credential),
        )
        self.connection_failures: list[Trouble] = []
        self._asked_for: set[str] = set()
        self._in_flight: set[asyncio.Task[object]] = set()
        self._one_at_a_time = asyncio.Lock()
        self._announced: wire.PreviewState | None = None

    async def refresh(self) -> Project | None:
        """Takes the current snapshot, unsaved edits included."""
        known = self.project.entry if self.project else self.path
        find = self.server.projects.project_for
        self.project = await self.server.analyse(lambda: find(known) or find(self.path))
        return self.project

    async def current(self) -> Project:
        if project := await self.refresh():
            return project
        raise PreviewError(_NO_PROJECT.message)

    async def configure(self, options: wire.PreviewOptions) -> None:
        """Options that are refused leave the earlier ones in force."""
        settings, project = self._settings(options), await self.refresh()
        if options.reasoner != self.options.reasoner:
            self.conversation.reasoner = reasoner_for(await chosen_transport(self.server, options.reasoner))
        if project and (name := options.environment) not in (None, project.environment.name):
            await self.server.analyse(lambda: self.server.projects.set_environment(project, name or ""))
            await self.refresh()
        if self.conversation.settings.live and not settings.live:
            self.cancel()
        self.options = options
        self.conversation.configure(settings)
        self.conversation.approvals.ask_for_mocks = options.confirm_mocked

    async def exclusively(self, work: Callable[[Project], Awaitable[T]]) -> T:
        """Runs after the work that came before, on the snapshot of that moment, until it is cancelled."""
        task = asyncio.current_task()
        assert task
        self._in_flight.add(task)
        try:
            async with self._one_at_a_time:
                project = await self.current()
                # Trust can be withdrawn while a preview runs.
                self.conversation.configure(self._settings(self.options))
                return await work(project)
        finally:
            self._in_flight.discard(task)

    async def play(self, work: Callable[[Project], Awaitable[Turn]]) -> None:
        turn = await self.exclusively(work)
        shown = self.conversation.developer_mode and not is_command(turn.prompt)
        notify(
            self.server, wire.TURN, wire.TurnMessage(self.id, turn, shown, turn_text(turn, with_card=shown))
        )
        self.announce()

    def cancel(self) -> None:
        for task in self._in_flight:
            task.cancel()

    def announce(self) -> None:
        """Tells the editor of the state, if it has changed."""
        earlier = self._announced
        if (state := self.state()) != earlier:
            notify(self.server, wire.STATE, state)

    def state(self) -> wire.PreviewState:
        project, conversation = self.project, self.conversation
        agent, trusted = project.agent if project else None, self.server.options.trusted
        live = self.options.live and trusted
        if project and agent:
            unknown = conversation.discovery.notices(project)
            failures = self.connection_failures if unknown else []
            notices = [*unreadable_files(project), *(failures or ([] if live else unknown))]
            status = (
                f"Connected to a local simulation of {agent.name}. Calls are {'live' if live else 'mocked'}."
            )
        else:
            notices, status = [not_connected(project) if project else _NO_PROJECT], "Not connected."
        environment = project.environment if project else None
        self._announced = wire.PreviewState(
            preview_id=self.id,
            root=self.server.uri(project.root if project else self.path),
            connected=agent is not None,
            status=status,
            agent_name=agent.name if agent else self.path.name,
            description=agent.description if agent else "",
            disclaimer=agent.disclaimer if agent else "",
            starters=tuple(wire.StarterEntry(s.title, s.text) for s in agent.offered_starters)
            if agent
            else (),
            conversation_id=conversation.id,
            developer_mode=conversation.developer_mode,
            options=evolve(self.options, live=live, environment=environment.name if environment else None),
            environments=tuple(dict.fromkeys([*environment.names, environment.name])) if environment else (),
            live_blocked="" if trusted else UNTRUSTED,
            notices=Paths().advice(notices),
            max_prompt_length=MAX_PROMPT_LENGTH,
        )
        return self._announced

    async def ask_credential(
        self, project: Project, action_id: str, address: Address, scheme: Scheme, *, replace: bool
    ) -> str | None:
        # A digest stands for the address, which may be private.
        destination = hashlib.sha256(address.real_origin.encode(errors="replace")).hexdigest()[:16]
        key = f"action {self.server.uri(project.root)} {action_id} {destination}"
        may_ask = replace or (scheme.declared and key not in self._asked_for)
        self._asked_for.add(key)
        prompt = f"The {scheme.noun} for {action_id}. It goes only to {address.origin}, in {scheme.where}."
        return await credential(
            self.server, wire.CredentialParams(self.id, key, prompt if may_ask else "", replace)
        )

    async def _credential(
        self, project: Project, action_id: str, address: Address, scheme: Scheme
    ) -> str | None:
        return await self.ask_credential(project, action_id, address, scheme, replace=False)

    async def _confirm(self, question: Confirmation) -> Answer:
        result = await request(
            self.server, wire.CONFIRM, wire.ConfirmParams(self.id, question), wire.ConfirmResult
        )
        return result.answer if result and (question.mocked or self.server.options.trusted) else "cancel"

    def _settings(self, options: wire.PreviewOptions) -> Settings:
        live = options.live and self.server.options.trusted
        return Settings(
            live,
            options.server,
            options.throttle,
            options.timeout_seconds,
            options.locale,
            wait_for_model=False,
        )
