"""Why a turn did not get as far as a call, and where to change that."""

from collections.abc import Iterator

from cuelight.matching.result import Confidence, Match
from cuelight.orchestrator.events import Executed, Searched, Trace
from cuelight.orchestrator.limits import RISKY_ACTION_COUNT
from cuelight.orchestrator.records import Call, Gravity, Offer, Trouble
from cuelight.orchestrator.wording import NO_ACTIONS, NO_MATCH, NO_SELECTION, shortened
from cuelight.project.model import ActionKind, Agent, Project
from cuelight.project.references import Role
from cuelight.syntax.source import Span

RETRY = Offer("retry", "Retry")

_NEEDED_FILES = (Role.AGENT, Role.PLUGIN, Role.OPENAPI, Role.MCP_TOOLS)


def not_connected(project: Project) -> Trouble:
    """Why a project has no agent to talk to."""
    cause = next(unreadable_files(project), None)
    if cause:
        return Trouble("not_connected", f"Not connected. {cause.message}", cause.place, "error", RETRY)
    message = (
        f"Not connected. {project.entry.name} names no declarative agent under copilotAgents, "
        "and no message extension with a search command."
    )
    place = project.manifest.root["copilotAgents"].head if project.manifest else None
    return Trouble("not_connected", message, place, "error", RETRY)


def unreadable_files(project: Project) -> Iterator[Trouble]:
    """The files that the agent is made from and that are missing, or were read only in part."""
    for reference in project.references:
        if reference.role in _NEEDED_FILES and reference.obstacle and not reference.source:
            cause = reference.detail or f"Its path is {reference.obstacle}."
            cause = {"missing": "There is no such file.", "outside": "It is outside the app folder."}.get(
                reference.obstacle, cause
            )
            message = f'The {reference.role} "{reference.written}" could not be read. {cause}'
            yield Trouble("unreadable_file", message, reference.span)
    for document, role in project.documents.items():
        if document.problems and role in (Role.MANIFEST, Role.CONFIG, *_NEEDED_FILES):
            problem = document.problems[0]
            message = f"{document.path.name} could not be read as written. {problem.message}"
            yield Trouble("unreadable_file", message, problem.span)


def missing_argument_troubles(call: Call) -> tuple[Trouble, ...]:
    function = call.function

    def explain(name: str) -> Trouble:
        schema = function.input_schema
        for key in [name] if name in schema.get("properties", {}) else name.split("."):
            schema = schema.get("properties", {}).get(key, {})
        description = shortened(schema.get("description", "").strip(), 160)
        message = f'No value could be assigned to "{name}", which {function.name} requires. '
        if description:
            message += (
                f'Its description is "{description}" and the prompt has nothing that fits, so the agent asks.'
            )
        else:
            message += (
                "It has no description, so only its name says what to look for. Describe it, with an example."
            )
        place = (
            function.parameter_nodes.get(name)
            or function.parameter_nodes.get(name.split(".")[0])
            or function.name_node
        )
        return Trouble("missing_arguments", message, place.head, "info" if description else "warning")

    return tuple(map(explain, call.missing))


def selection_troubles(trace: Trace) -> Iterator[Trouble]:
    """What there is to say about the choice itself."""
    executed, match = trace.of(Executed), trace.match
    if match and not executed and not trace.of(Searched):
        yield from _nothing_ran(trace, match)
    for function in dict.fromkeys(event.call.function for event in executed):
        deciding = trace.deciding_match(function)
        if deciding and deciding.confidence is Confidence.CLOSE_CALL:
            explanation = deciding.explain(function)
            message = f"{function.name} was only just selected. {explanation.reason}"
            yield Trouble("close_call", message, explanation.place, "info")
    for use in (event.use for event in trace.of(Searched)):
        if use.status in ("failed", "not_simulated") and use.log:
            gravity: Gravity = "error" if use.status == "failed" else "info"
            message = f"{use.capability.name}: {use.log[-1]}"
            yield Trouble(f"capability_{use.status}", message, use.capability.node["name"].head, gravity)
    actions = list(dict.fromkeys(trace.agent.action_of(event.call.function) for event in executed))
    if len(actions) >= RISKY_ACTION_COUNT:
        message = (
            f"This turn called {len(actions)} different actions ({', '.join(a.id for a in actions)}). "
            "With three or more, Copilot may give no reply. Split the request, or merge the actions."
        )
        yield Trouble("too_many_actions", message, actions[RISKY_ACTION_COUNT - 1].node.head)
    for event in executed:
        action = trace.agent.action_of(event.call.function)
        if action.kind is ActionKind.MESSAGE_EXTENSION and event.call.function.operation:
            message = (
                "Copilot does not run API-based message extensions, only bot-based ones. This preview went "
                "through the OpenAPI description; to use it in Copilot, make it an action of an agent."
            )
            yield Trouble("api_based_extension", message, action.node["composeExtensionType"].head)


def _nothing_ran(trace: Trace, match: Match) -> Iterator[Trouble]:
    agent = trace.agent
    if not agent.actions:
        message = f'{NO_ACTIONS}: the agent lists none under "actions", so there is no function to call.'
        yield Trouble("no_actions", message, _actions_place(agent), "info")
    elif not match.ranking:
        if not any(runtime.discovers_tools for action in agent.actions for runtime in action.runtimes):
            message = f"{NO_ACTIONS}: no action of this agent has a function that could be read."
            yield Trouble("no_actions", message, agent.actions[0].node.head)
    elif match.selected:
        name = match.selected.name
        message = f"{NO_SELECTION}. Matching put {name} first, but the reasoner did not call it."
        yield Trouble("not_selected", message, match.selected.description_node.head)
    else:
        best = max(match.matched, key=lambda entry: entry.score, default=match.ranking[0]).function
        explanation = match.explain(best)
        code, state = ("not_selected", NO_SELECTION) if match.matched else ("no_match", NO_MATCH)
        message = f"{state}. The nearest is {best.name}. {explanation.reason}"
        yield Trouble(code, message, explanation.place or best.description_node.head)


def _actions_place(agent: Agent) -> Span | None:
    return agent.document.root["actions"].head if agent.document else None
