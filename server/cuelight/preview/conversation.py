"""A conversation with an agent: the one way in for the command line, the editor and routing tests."""

import asyncio
from collections import deque
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from attrs import evolve, frozen

from cuelight.knowledge.scopes import describe_scope
from cuelight.knowledge.stand_ins import can_stand_in
from cuelight.matching.matcher import Matcher
from cuelight.matching.result import Match
from cuelight.orchestrator.card import Turn, Why
from cuelight.orchestrator.card_builder import build_card
from cuelight.orchestrator.confirmation import Approvals
from cuelight.orchestrator.events import Executed, Searched, Trace
from cuelight.orchestrator.explanation import why
from cuelight.orchestrator.interfaces import Knowledge, Reasoner
from cuelight.orchestrator.json_values import map_text, well_formed
from cuelight.orchestrator.limits import CALL_SECONDS, MAX_PROMPT_LENGTH, REMEMBERED_TURNS
from cuelight.orchestrator.presentation import Paths, Presentation
from cuelight.orchestrator.records import Exchange, Trouble
from cuelight.orchestrator.troubleshooting import not_connected
from cuelight.orchestrator.turn import RunningTurn
from cuelight.orchestrator.urls import is_web_address
from cuelight.preview.direct_calls import DirectCall, find_function
from cuelight.preview.discovery import Discovery
from cuelight.preview.secrets import TurnSecrets, Vault
from cuelight.project.model import Agent, Project
from cuelight.reasoners.builtin import BuiltinReasoner
from cuelight.reasoners.transport import Transport
from cuelight.runtimes.requests import Sender
from cuelight.runtimes.runner import Runner
from cuelight.syntax.tree import Json

_LONGEST_TIMEOUT = 3600
_TOGGLES = {"-developer on": True, "-developer off": False}
_THROTTLED = Trouble(
    "throttled",
    "Capacity throttling is being simulated. When Copilot is throttled it asks the user to try later and "
    "shows no card, whatever the agent does. Turn the switch off to go on.",
)


class PreviewError(Exception):
    """No turn could run. The message is a plain sentence for the user."""


@frozen
class Settings:
    """Always the user's own: nothing here may come from a project's files."""

    live: bool = False
    server: str = ""
    throttle: bool = False
    timeout_seconds: float = CALL_SECONDS
    locale: str = "en-US"
    wait_for_model: bool = True
    mock_delays: bool = True
    """False reports a pinned delay without waiting for it."""
    folder: Path | None = None
    """Paths under it are shown relative to it."""

    def __attrs_post_init__(self) -> None:
        if self.server and (not is_web_address(self.server) or "@" in self.server):
            raise PreviewError(
                "The server must be an http or https URL with no user name, such as http://localhost:7071."
            )
        if not 0 < self.timeout_seconds <= _LONGEST_TIMEOUT:
            raise PreviewError(f"The timeout must be more than 0 seconds and at most {_LONGEST_TIMEOUT}.")


def reasoner_for(transport: Transport | None) -> Reasoner:
    if transport is None:
        return BuiltinReasoner()
    from cuelight.reasoners.language_model import LanguageModelReasoner

    return LanguageModelReasoner(transport)


def is_command(prompt: str) -> bool:
    return _toggle(prompt) is not None


def _toggle(prompt: str) -> bool | None:
    return _TOGGLES.get(" ".join(prompt.lower().split()))


def checked_agent(project: Project, prompt: str) -> Agent:
    """The agent that a prompt can go to."""
    if project.agent is None:
        raise PreviewError(not_connected(project).message)
    if not prompt.strip():
        raise PreviewError("The prompt is empty.")
    if len(prompt) > MAX_PROMPT_LENGTH:
        raise PreviewError(
            f"The prompt has {len(prompt):,} characters, past the limit of {MAX_PROMPT_LENGTH:,}."
        )
    return project.agent


class Conversation:
    """Each turn takes the project's current snapshot. Turns must not overlap."""

    def __init__(
        self,
        matcher: Matcher,
        knowledge: Knowledge,
        reasoner: Reasoner | None = None,
        settings: Settings | None = None,
        approvals: Approvals | None = None,
        vault: Vault | None = None,
    ) -> None:
        self.matcher = matcher
        self.knowledge = knowledge
        self.reasoner = reasoner or reasoner_for(None)
        self.settings = settings or Settings()
        self.approvals = approvals or Approvals()
        self.vault = vault or Vault()
        self.discovery = Discovery(self.settings.server)
        self.developer_mode = True
        self.id = str(uuid4())
        self._traces: deque[Trace] = deque(maxlen=REMEMBERED_TURNS)
        self._history: deque[Exchange] = deque(maxlen=REMEMBERED_TURNS)

    def configure(self, settings: Settings) -> None:
        self.settings, self.discovery.server = settings, settings.server

    def restart(self) -> None:
        """A new conversation. What the user allowed stays allowed, as in Copilot."""
        self.id = str(uuid4())
        self._history.clear()
        self.vault.typed.clear()
        if self.settings.live:
            self.discovery.forget()

    async def ask(self, project: Project, prompt: str) -> Turn:
        checked_agent(project, prompt)
        toggle = _toggle(prompt)
        if toggle is None:
            return await self._turn(project, prompt, self.reasoner)
        self.developer_mode = toggle
        reply = f"Successfully {'enabled' if toggle else 'disabled'} developer mode."
        trace = self._trace(project, prompt, str(uuid4()), self.reasoner)
        return self._card(evolve(trace, reply=reply, skipped_because="this was a command"))

    async def rerun(self, project: Project, action_id: str, name: str, arguments: Mapping[str, Json]) -> Turn:
        values = map_text(dict(arguments), TurnSecrets(self.vault, project).take_in)
        direct = DirectCall("none, you chose the call", action_id, name, values, from_card=False)
        return await self._turn(project, f"Run {name} again with edited arguments", direct)

    async def press(self, project: Project, action_id: str, verb: str, data: Json) -> Turn:
        """An Adaptive Card's Action.Execute."""
        secrets = TurnSecrets(self.vault, project)
        values = map_text(data, secrets.take_in) if isinstance(data, dict) else {}
        direct = DirectCall(
            "none, a card's button chose the call", action_id, secrets.redact(verb), values, True
        )
        return await self._turn(project, f"Action.Execute: {verb}", direct)

    async def connect(self, project: Project, action_id: str | None = None) -> list[Trouble]:
        """Asks MCP servers for the tools that are not known yet. The result is what went wrong."""
        runner, seconds = (
            self._runner(project, TurnSecrets(self.vault, project)),
            self.settings.timeout_seconds,
        )
        failures = [
            await self.discovery.connect(runner, action, runtime, self.approvals.confirm, seconds)
            for action, runtime in list(self.discovery.unknown(project))
            if action_id in (None, action.id)
        ]
        return [failure for failure in failures if failure]

    async def why(self, project: Project, request_id: str, prompt: str, action_id: str, name: str) -> Why:
        """For a turn that is no longer remembered, the answer is for the project as it is now."""
        trace = next(
            (trace for trace in self._traces if trace.request_id == request_id and trace.match), None
        )
        agent = trace.agent if trace else checked_agent(self.discovery.apply(project), prompt)
        function = find_function(agent, action_id, name)
        if function is None:
            raise PreviewError(f'{agent.name} has no function named "{name}".')
        match = (trace.match if trace else None) or await self._rank(
            agent, self.vault.redactor(project)(prompt)
        )
        return await asyncio.to_thread(why, function, match, trace, Paths(self.settings.folder))

    async def _turn(self, project: Project, typed: str, reasoner: Reasoner) -> Turn:
        checked_agent(project, typed)
        settings, is_direct = self.settings, isinstance(reasoner, DirectCall)
        troubles = []
        if not (settings.throttle or is_direct):
            troubles = await self.connect(project) if settings.live else self.discovery.notices(project)
        project = self.discovery.apply(project)
        secrets = TurnSecrets(self.vault, project)
        runner = self._runner(project, secrets)
        trace = self._trace(project, secrets.take_in(typed), runner.sender.request_id, reasoner)
        if settings.throttle:
            reply = "There are too many requests at the moment. Please try again later."
            because = "Copilot shows none for a throttled turn"
            return self._card(evolve(trace, reply=reply, events=(_THROTTLED,), skipped_because=because))
        turn = RunningTurn(
            project,
            trace.agent,
            trace.prompt,
            tuple(self._history),
            self._rank,
            self.knowledge,
            runner,
            self.approvals,
            secrets.redact,
            settings.timeout_seconds,
        )
        turn.events += troubles
        if not is_direct:
            await turn.match_part(trace.prompt)
        answer = await reasoner.respond(turn)
        trace = evolve(
            trace,
            reply=secrets.redact(well_formed(answer.text)),
            citations=answer.citations,
            events=tuple(turn.events),
            duration_ms=turn.elapsed_ms,
        )
        self._remember(trace)
        return self._card(trace)

    async def _rank(self, agent: Agent, text: str) -> Match:
        return await asyncio.to_thread(self.matcher.match, agent, text, wait=self.settings.wait_for_model)

    def _runner(self, project: Project, secrets: TurnSecrets) -> Runner:
        settings = self.settings
        sender = Sender(self.id, str(uuid4()), settings.locale)
        return Runner(project, sender, secrets, settings.live, settings.server, settings.mock_delays)

    def _trace(self, project: Project, prompt: str, request_id: str, reasoner: Reasoner) -> Trace:
        assert project.agent
        return Trace(
            project, project.agent, prompt, self.id, request_id, reasoner.label, datetime.now(UTC), ""
        )

    def _remember(self, trace: Trace) -> None:
        results = tuple(event.outcome.result for event in trace.of(Executed))
        uses = tuple(event.use for event in trace.of(Searched))
        self._history.append(Exchange(trace.prompt, trace.reply, results, uses))
        self._traces.append(trace)

    def _card(self, trace: Trace) -> Turn:
        settings = self.settings
        return build_card(
            trace, Presentation(Paths(settings.folder), describe_scope, can_stand_in, settings.live)
        )
