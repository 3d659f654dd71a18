"""Calls that no reasoner chose: a run with edited arguments, and a card's Action.Execute."""

import re
from collections.abc import Mapping

from attrs import frozen

from cuelight.orchestrator.interfaces import Reply, TurnContext
from cuelight.orchestrator.json_values import parse_body, type_of
from cuelight.orchestrator.records import Call, Trouble
from cuelight.project.model import Agent, Function
from cuelight.reasoners.replies import compose
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Json, Schema

_FROM_TEXT: dict[str, tuple[type, ...]] = {"integer": (int,), "number": (int, float), "boolean": (bool,)}


@frozen
class DirectCall:
    """Stands in the reasoner's place."""

    label: str
    action_id: str
    name: str
    values: Mapping[str, Json]
    from_card: bool

    async def respond(self, turn: TurnContext) -> Reply:
        function = find_function(turn.agent, self.action_id, self.name)
        if function is None:
            turn.report(self._unknown(turn.agent))
            return Reply(f'Nothing was called: the agent has no function named "{self.name}".')
        declared = function.input_schema.get("properties", {})
        arguments = {
            name: _typed(value, declared[name]) if self.from_card or _is_long_integer(value) else value
            for name, value in self.values.items()
            # A card sends every input, and those that the user left alone are empty.
            if name in declared and not (self.from_card and value in ("", None))
        }
        if unknown := [name for name in self.values if name not in declared]:
            message = f"{function.name} has no parameter named {', '.join(unknown)}, so that was left out."
            turn.report(Trouble("unknown_argument", message, function.name_node.head))
        missing = tuple(
            name for name in function.input_schema.get("required", ()) if arguments.get(name) is None
        )
        origins = dict.fromkeys(arguments, "from the card" if self.from_card else "as you edited it")
        return compose([await turn.call(Call(function, arguments, missing, origins))], [])

    def _unknown(self, agent: Agent) -> Trouble:
        message = f'"{self.name}" is not a function of this agent.'
        if self.from_card:
            message += " The verb of an Action.Execute must be the name of the function to call."
        if nearest := closest(self.name, [function.name for function in agent.functions]):
            message += f' Did you mean "{nearest[0]}"?'
        cards = (function.card for function in agent.functions if function.card)
        verbs = (node["verb"] for card in cards for node in card.walk() if node["verb"].text == self.name)
        return Trouble(
            "unknown_function", message, next((verb.head for verb in verbs if verb), None), "error"
        )


def find_function(agent: Agent, action_id: str, name: str) -> Function | None:
    """In the action named, or else in any."""
    named = [function for function in agent.functions if function.name == name]
    return min(named, key=lambda function: function.action_id != action_id, default=None)


def _is_long_integer(value: Json) -> bool:
    """The editor is given these in quotes, so that it cannot round them."""
    return isinstance(value, str) and re.fullmatch(r"-?\d{16,}", value) is not None


def _typed(value: Json, schema: Schema) -> Json:
    """A card's inputs give text, whatever the parameter's type."""
    if not isinstance(value, str):
        return value
    kind = type_of(schema)
    if kind == "array":
        return [_typed(item, schema.get("items", {})) for item in value.split(",")]
    parsed = parse_body(value)
    return parsed if type(parsed) in _FROM_TEXT.get(kind, ()) else value
