"""The tools that MCP servers announce, laid over a project's snapshot."""

from collections.abc import Iterator

from attrs import define, evolve, field

from cuelight.orchestrator.card import Button, Confirmation, Request
from cuelight.orchestrator.confirmation import CANCEL, Confirm, variable_notes
from cuelight.orchestrator.json_values import member, objects
from cuelight.orchestrator.records import Offer, Trouble
from cuelight.project.actions import tool_functions
from cuelight.project.model import Action, Project, Runtime
from cuelight.runtimes import diagnosis
from cuelight.runtimes.addresses import Address, address_of, masked_variables
from cuelight.runtimes.answers import NoAnswer
from cuelight.runtimes.outcomes import redacted
from cuelight.runtimes.runner import Runner
from cuelight.runtimes.security import scheme_of
from cuelight.runtimes.sending import send_listing
from cuelight.syntax.tree import Json

_NOT_CONFIRMED = NoAnswer("declined", "Declined", "The connection was not confirmed, so nothing was sent.")


@define
class Discovery:
    server: str = ""
    _announced: dict[tuple[str, str], list[Json]] = field(factory=dict, init=False, repr=False)
    _overlay: tuple[Project, Project] | None = field(default=None, init=False, repr=False)

    def unknown(self, project: Project) -> Iterator[tuple[Action, Runtime]]:
        """The runtimes that discover their tools and have not been asked for them."""
        for action in project.agent.actions if project.agent else ():
            for runtime in action.runtimes:
                if runtime.discovers_tools and self._key(project, action, runtime) not in self._announced:
                    yield action, runtime

    def notices(self, project: Project) -> list[Trouble]:
        return [
            Trouble(
                "tools_unknown",
                f"The tools of {action.name} are unknown: its MCP server announces them at run time, "
                "and live calls are off. Connect to list them (--live on the command line), or pin them.",
                runtime.node["spec"]["url"].head,
                severity="info" if action.functions else "warning",
                offer=Offer("connect_mcp", "Connect and list the tools", action.id),
            )
            for action, runtime in self.unknown(project)
        ]

    def forget(self) -> None:
        self._announced, self._overlay = {}, None

    def apply(self, project: Project) -> Project:
        """The same result for the same snapshot, since matching caches by identity."""
        if not self._announced or not project.agent:
            return project
        if not self._overlay or self._overlay[0] is not project:
            actions = tuple(self._with_tools(project, action) for action in project.agent.actions)
            self._overlay = project, evolve(project, agent=evolve(project.agent, actions=actions))
        return self._overlay[1]

    async def connect(
        self, runner: Runner, action: Action, runtime: Runtime, confirm: Confirm | None, seconds: float
    ) -> Trouble | None:
        """Lists a server's tools, or says why it could not. Asks first unless that sends nothing new."""
        project = runner.project
        address, scheme = address_of(project, runtime, None, self.server), scheme_of(runtime, None)
        variables = masked_variables(project, address.shown)

        def unknown(error: NoAnswer) -> Trouble:
            message = runner.secrets.redact(f"The tools of {action.name} are unknown. {error}")
            retry = Offer("connect_mcp", "Try again", action.id)
            return Trouble(error.code, message, address.place, "error", retry)

        if address.problem:
            return unknown(address.refusal())
        must_ask = variables or not runner.live
        if must_ask and (not confirm or await confirm(_question(action, address, variables)) == "cancel"):
            return unknown(_NOT_CONFIRMED)
        credential = await runner.secrets.credential(action.id, address, scheme)
        request = Request("POST", address.real, runner.sender.headers)
        request = scheme.apply(request, credential) if scheme and credential else request
        sent = await send_listing(request, address.origin, seconds)
        if isinstance(sent.answer, NoAnswer):
            return unknown(sent.answer)
        answer = redacted(sent.answer, runner.secrets.redact)
        if answer.status != 200:
            subject = f"Listing the tools of {action.name}"
            trouble = diagnosis.status_trouble(
                subject, answer.status, answer.headers, answer.body, address.place
            )
            if answer.status in (401, 403):
                return diagnosis.credential_trouble(trouble, action.id, runtime, scheme, bool(credential))
            return trouble
        self._announced[self._key(project, action, runtime)] = objects(member(answer.body, "tools"))
        self._overlay = None
        return None

    def _key(self, project: Project, action: Action, runtime: Runtime) -> tuple[str, str]:
        return action.id, address_of(project, runtime, None, self.server).real

    def _with_tools(self, project: Project, action: Action) -> Action:
        functions = {function.name: function for function in action.functions}
        for runtime in action.runtimes:
            tools = (
                self._announced.get(self._key(project, action, runtime), [])
                if runtime.discovers_tools
                else []
            )
            for announced in tool_functions(action.id, runtime, tools):
                declared = functions.get(announced.name)
                if declared is None and runtime.claims(announced.name):
                    functions[announced.name] = announced
                elif declared and declared.runtime is runtime:
                    # Copilot takes a discovered tool's description and parameters from the server.
                    functions[announced.name] = evolve(announced, name_node=declared.name_node)
        return evolve(action, functions=tuple(functions.values()))


def _question(action: Action, address: Address, variables: tuple[str, ...]) -> Confirmation:
    return Confirmation(
        function="tools/list",
        action=action.id,
        title=f"Connect to the MCP server of {action.name}?",
        body="This asks the server which tools it has. None of them is called.",
        destination=f"POST {address.shown}",
        data=None,
        notes=("It carries your token for this server, if you have given one.", *variable_notes(variables)),
        mocked=False,
        buttons=(Button("allow", "Connect"), CANCEL),
    )
