"""Says why a turn differs from what was expected, and where the text to change is."""

from collections.abc import Awaitable, Callable

from cuelight.evals.expectations import Difference, as_json
from cuelight.evals.results import Reason
from cuelight.orchestrator.card import Turn
from cuelight.orchestrator.wording import counted
from cuelight.project.model import Agent, Function
from cuelight.rules.routing.suite import functions_named
from cuelight.syntax.spelling import closest

AskWhy = Callable[[Function], Awaitable[Reason]]


async def explain(agent: Agent, turn: Turn, found: list[Difference], why: AskWhy) -> tuple[Reason, ...]:
    reasons = []
    for difference in found:
        if difference.kind == "not_selected":
            reasons.append(await _not_selected(agent, difference, why))
        elif difference.kind == "argument":
            reasons.append(_argument(agent, difference))
        elif difference.kind == "unexpected":
            function = called_function(agent, difference)
            reason = await why(function) if function else Reason("")
            reasons.append(Reason(f"{difference.name} was selected. {reason.message}".strip(), reason.place))
        else:
            reasons.append(_capability(agent, turn, difference))
    return tuple(reasons)


def called_function(agent: Agent, difference: Difference) -> Function | None:
    call = difference.call
    return next((f for f in agent.functions if call and f.key == (call.action, call.function)), None)


async def _not_selected(agent: Agent, difference: Difference, why: AskWhy) -> Reason:
    name = difference.name
    function = next(iter(functions_named(agent, name)), None)
    if function is None:
        advice = _did_you_mean(name, [function.name for function in agent.functions])
        return Reason(f'The agent has no function "{name}".{advice}')
    if difference.call:
        return Reason(f"{name} was selected, but not for {counted(difference.wanted, 'call')}.")
    reason = await why(function)
    return Reason(f"{name} was not selected. {reason.message}", reason.place)


def _argument(agent: Agent, difference: Difference) -> Reason:
    name, call, function = difference.name, difference.call, called_function(agent, difference)
    if call is None or function is None:
        return Reason(f"No function was selected, so nothing took {name}.")
    declared = function.parameter_nodes.get(name)
    if declared is None:
        advice = _did_you_mean(name, list(function.parameter_nodes))
        return Reason(f'{function.name} has no parameter "{name}".{advice}', function.name_node.span)
    wanted = "no value" if difference.wanted is None else as_json(difference.wanted)
    if name in call.arguments:
        origin = f" ({call.origins[name]})" if call.origins.get(name) else ""
        message = f"{name} was {as_json(call.arguments[name])}{origin}, where the test expects {wanted}."
    else:
        message = f"{name} got no value, where the test expects {wanted}."
    if not function.input_schema["properties"][name].get("description"):
        message += " The parameter has no description."
    return Reason(message, declared.head)


def _capability(agent: Agent, turn: Turn, difference: Difference) -> Reason:
    name = difference.name
    declared = next((capability for capability in agent.capabilities if capability.name == name), None)
    if declared is None:
        advice = _did_you_mean(name, [capability.name for capability in agent.capabilities])
        return Reason(f'The agent has no capability "{name}".{advice}')
    used = "used" if difference.kind == "capability_unexpected" else "not used"
    reason = next((entry.reason for entry in turn.capabilities if entry.name == name), "")
    return Reason(f"{name} was {used}. {reason}".strip(), declared.node["name"].span)


def _did_you_mean(name: str, choices: list[str]) -> str:
    return "".join(f' Did you mean "{near}"?' for near in closest(name, choices)[:1])
