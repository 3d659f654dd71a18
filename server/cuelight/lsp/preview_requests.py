"""What each of the preview's requests does."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from cuelight.knowledge.stand_ins import CannotSetUp, set_up_stand_in
from cuelight.lsp import preview_messages as wire
from cuelight.lsp.preview_session import UNTRUSTED, Preview
from cuelight.lsp.protocol import Refusal
from cuelight.lsp.server import CuelightServer, path_of
from cuelight.orchestrator import exports
from cuelight.orchestrator.card import Place, Turn, Why
from cuelight.orchestrator.json_values import parse_body
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.text import turn_text
from cuelight.preview.conversation import PreviewError, is_command
from cuelight.preview.log_payloads import UnreadableLog
from cuelight.preview.real_logs import read_log
from cuelight.project.model import Project
from cuelight.project.workspace import ProjectError
from cuelight.reasoners.arguments import warm_up
from cuelight.runtimes.addresses import address_of
from cuelight.runtimes.security import scheme_of


class Previews:
    def __init__(self, server: CuelightServer) -> None:
        self._server = server
        self._running: dict[str, Preview] = {}
        self._handlers: dict[wire.Method, Callable[[Any], Awaitable[object]]] = {
            wire.START: self._start,
            wire.RETRY: self._retry,
            wire.STOP: self._stop,
            wire.CANCEL: self._cancel,
            wire.SET_OPTIONS: self._set_options,
            wire.NEW_CONVERSATION: self._new_conversation,
            wire.CONNECT_MCP: self._connect_mcp,
            wire.SET_CREDENTIAL: self._set_credential,
            wire.SET_UP_STAND_IN: self._set_up_stand_in,
            wire.WHY: self._why,
            wire.PROMPT: self._prompt,
            wire.RERUN: self._rerun,
            wire.CARD_ACTION: self._card_action,
            wire.OPEN_LOG: self._open_log,
            wire.DIAGNOSTIC_LOG: _diagnostic_log,
            wire.FEEDBACK_REPORT: _feedback_report,
        }
        server.on_snapshot(self._follow)

    async def serve(self, method: wire.Method, params: object) -> object:
        try:
            return await self._handlers[method](params)
        except (PreviewError, ProjectError, CannotSetUp) as error:
            raise Refusal(str(error)) from None

    def _preview(self, preview_id: str) -> Preview:
        if preview_id not in self._running:
            raise PreviewError("The preview has stopped. Start it again.")
        return self._running[preview_id]

    def _follow(self, project: Project) -> None:
        for preview in self._running.values():
            if (
                preview.project.entry == project.entry
                if preview.project
                else preview.path.is_relative_to(project.root)
            ):
                preview.project = project
                preview.announce()

    async def _start(self, params: wire.StartParams) -> wire.PreviewState:
        path = path_of(params.uri)
        if path is None:
            raise PreviewError("A preview needs a project on disk. Save the file first.")
        preview = Preview(self._server, path)
        await preview.configure(params.options)
        self._running[preview.id] = preview
        self._server.spawn(asyncio.to_thread(warm_up))
        self._warm(preview)
        return preview.state()

    def _warm(self, preview: Preview) -> None:
        if preview.project and preview.project.agent:
            if self._server.matcher.encoder.state == "idle":
                self._server.matcher.encoder.start()
            self._server.knowledge.start(preview.project)

    async def _retry(self, params: wire.PreviewParams) -> wire.PreviewState:
        preview, projects = self._preview(params.preview_id), self._server.projects
        await self._server.analyse(
            lambda: projects.set_folders(projects.folders)
        )  # Looks for projects afresh.
        await preview.refresh()
        self._warm(preview)
        return preview.state()

    async def _stop(self, params: wire.PreviewParams) -> None:
        await self._cancel(params)
        self._running.pop(params.preview_id, None)

    async def _cancel(self, params: wire.PreviewParams) -> None:
        if preview := self._running.get(params.preview_id):
            preview.cancel()

    async def _set_options(self, params: wire.OptionsParams) -> wire.PreviewState:
        preview = self._preview(params.preview_id)
        await preview.configure(params.options)
        return preview.state()

    async def _new_conversation(self, params: wire.PreviewParams) -> wire.PreviewState:
        preview = self._preview(params.preview_id)
        preview.cancel()
        preview.conversation.restart()
        return preview.state()

    async def _connect_mcp(self, params: wire.TargetParams) -> wire.PreviewState:
        preview = self._preview(params.preview_id)
        if not self._server.options.trusted:
            raise PreviewError(UNTRUSTED)
        failures = await preview.exclusively(
            lambda project: preview.conversation.connect(project, params.target)
        )
        preview.connection_failures = [failure for failure in failures if failure.code != "declined"]
        return preview.state()

    async def _set_credential(self, params: wire.TargetParams) -> None:
        preview = self._preview(params.preview_id)
        project = await preview.current()
        actions = (
            [action for action in project.agent.actions if action.id == params.target]
            if project.agent
            else []
        )
        destinations = {}
        for runtime in (runtime for action in actions for runtime in action.runtimes):
            for operation in list(runtime.api.operations.values()) if runtime.api else [None]:
                address = address_of(project, runtime, operation, preview.options.server)
                if not address.problem and (scheme := scheme_of(runtime, operation)):
                    destinations[address.real_origin] = address, scheme
        if not destinations:
            raise PreviewError(
                f'"{params.target}" has no server that takes a credential, or its address has no value.'
            )
        for address, scheme in destinations.values():
            await preview.ask_credential(project, params.target, address, scheme, replace=True)

    async def _set_up_stand_in(self, params: wire.TargetParams) -> wire.StandIn:
        project = await self._preview(params.preview_id).current()
        declared = project.agent.capabilities if project.agent else ()
        capability = next((each for each in declared if each.name == params.target), None)
        if capability is None:
            raise PreviewError(f'The agent no longer has the capability "{params.target}".')
        folder, config, line = await asyncio.to_thread(set_up_stand_in, project, capability)
        message = (
            f"Put documents in {Paths(project.root).show(folder)}, and {capability.name} will search them."
        )
        return wire.StandIn(message, Place(str(config), line))

    async def _why(self, params: wire.WhyParams) -> Why:
        preview = self._preview(params.preview_id)
        project = await preview.current()
        return await preview.conversation.why(
            project, params.request_id, params.prompt, params.action, params.function
        )

    async def _prompt(self, params: wire.PromptParams) -> None:
        preview = self._preview(params.preview_id)

        async def ask(project: Project) -> Turn:
            turn = await preview.conversation.ask(project, params.prompt)
            if not is_command(turn.prompt):
                self._server.note_prompt(project, turn.prompt)
            return turn

        await preview.play(ask)

    async def _rerun(self, params: wire.RerunParams) -> None:
        preview, arguments = self._preview(params.preview_id), parse_body(params.arguments)
        if not isinstance(arguments, dict):
            raise PreviewError('The arguments must be a JSON object, such as {"id": 12}.')
        await preview.play(
            lambda project: preview.conversation.rerun(project, params.action, params.function, arguments)
        )

    async def _card_action(self, params: wire.CardActionParams) -> None:
        preview = self._preview(params.preview_id)
        await preview.play(
            lambda project: preview.conversation.press(project, params.action, params.verb, params.data)
        )

    async def _open_log(self, params: wire.OpenLogParams) -> wire.OpenedLog:
        project = await self._server.project_for(params.uri) if params.uri else None
        try:
            turns = await asyncio.to_thread(read_log, params.text, project, Paths())
        except UnreadableLog as error:
            raise PreviewError(f"{params.name or 'The text'} cannot be shown as a card. {error}") from None
        return wire.OpenedLog(tuple(wire.TurnMessage("", turn, True, turn_text(turn)) for turn in turns))


async def _diagnostic_log(params: wire.LogParams) -> wire.Draft:
    turn = params.turn
    if not 0 <= params.index < len(turn.executions if params.kind == "execution" else turn.capabilities):
        raise PreviewError(f"The turn has no such {params.kind}.")
    if params.kind == "execution":
        execution = turn.executions[params.index]
        return wire.Draft(
            exports.export_name(turn, execution.function), exports.execution_log(turn, execution)
        )
    capability = turn.capabilities[params.index]
    return wire.Draft(exports.export_name(turn, capability.name), exports.capability_log(turn, capability))


async def _feedback_report(params: wire.ReportParams) -> wire.Draft:
    return wire.Draft(
        exports.export_name(params.turn, "report"), exports.feedback_report(params.turn, params.comment)
    )
