"""Offers functions and capabilities to a language model as tools, and checks what it sends back."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Final

from attrs import frozen
from jsonschema import Draft7Validator
from jsonschema.exceptions import UnknownType

from cuelight.matching.result import Match
from cuelight.orchestrator.json_values import parse_body, well_formed
from cuelight.project.model import Agent, Capability, Function
from cuelight.reasoners.transport import Tool
from cuelight.syntax.tree import Json, Node, Schema

MAX_TOOLS: Final = 128  # The most that OpenAI and GitHub Copilot accept in one request.

_CAPABILITIES = {
    "WebSearch": "Searches the web.",
    "OneDriveAndSharePoint": "Searches the organisation's files in SharePoint and OneDrive.",
    "GraphConnectors": "Searches content that Copilot connectors bring in from other systems.",
    "EmbeddedKnowledge": "Searches the documents that come with this agent.",
    "Dataverse": "Searches business records in Dataverse.",
    "TeamsMessages": "Searches the user's Teams chats and channels.",
    "Email": "Searches the user's e-mail.",
    "People": "Looks up people in the organisation.",
    "Meetings": "Searches the user's meetings and their transcripts.",
    "GraphicArt": "Draws an image from a description.",
    "CodeInterpreter": "Writes and runs Python to calculate, analyse data or plot a chart.",
    "ScenarioModels": "Asks a model that was tuned for a task.",
    "EmailActions": "Writes, sends or files e-mail.",
    "MeetingActions": "Schedules or changes meetings.",
}
_QUERY: Schema = {
    "type": "object",
    "properties": {"query": {"type": "string", "description": "What to search for, or what to do."}},
    "required": ["query"],
}
# Patterns are left to the API: they are ECMAScript's, and a project's file must not be able to stall a turn.
_CHECKED = ("type", "enum", "const", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")


class InvalidArguments(Exception):
    """The message says what is wrong, to the model and to the user alike."""


@frozen
class OfferedTool:
    tool: Tool
    target: Function | Capability


def offers_for(agent: Agent, match: Match) -> dict[str, OfferedTool]:
    """By tool name. They keep the manifest's order, so that the ranking does not sway the model."""
    available = (ranked.function for ranked in match.ranking if ranked.available)
    chosen = set(islice(available, max(MAX_TOOLS - len(agent.capabilities), 0)))
    offers: dict[str, OfferedTool] = {}
    for function in agent.functions:
        if function in chosen:
            name = _free_name(offers, function.name, f"{function.action_id}_{function.name}")
            description = "\n".join(filter(None, [function.description, *state_lines(function, "reasoning")]))
            offers[name] = OfferedTool(Tool(name, description, _parameters(function.input_schema)), function)
    for capability in agent.capabilities:
        name = _free_name(offers, capability.name)
        scope = {key: node.plain() for key, node in capability.node.members.items() if key != "name"}
        description = _CAPABILITIES.get(capability.name, "A capability of this agent.")
        description += f" Its scope: {json.dumps(scope, ensure_ascii=False)[:800]}" if scope else ""
        offers[name] = OfferedTool(Tool(name, description, _QUERY), capability)
    return offers


def state_lines(function: Function, state: str) -> list[str]:
    """What the author tells the model about a function, for `reasoning` or for `responding`."""
    node = function.declaration["states"][state]
    examples = [f"Example: {text}" for text in _texts(node["examples"])]
    return [*_texts(node["description"]), *_texts(node["instructions"]), *examples]


def checked_arguments(text: str, schema: Schema) -> dict[str, Json]:
    """The arguments that a model wrote. Required ones may be lacking: the card has its own way to say so."""
    arguments = parse_body(well_formed(text).strip() or "{}")
    if isinstance(arguments, str):
        raise InvalidArguments("the arguments are not valid JSON")
    if not isinstance(arguments, dict):
        raise InvalidArguments("the arguments are not a JSON object")
    declared = schema.get("properties", {})
    unknown = [name for name in arguments if name not in declared and name not in schema.get("required", ())]
    if unknown and not schema.get("additionalProperties"):
        raise InvalidArguments(f'it has no parameter "{unknown[0]}" (it has {", ".join(declared) or "none"})')
    # Models write null for what they mean to leave out.
    given = {name: _whole_numbers(value) for name, value in arguments.items() if value is not None}
    try:
        error = next(Draft7Validator(_checkable(schema)).iter_errors(given), None)
    except (UnknownType, TypeError):
        return given  # The schema is at fault, which its own diagnostics say.
    if error:
        raise InvalidArguments(f"in {error.json_path.removeprefix('$.')}, {error.message[:300]}")
    return given


def _whole_numbers(value: Json) -> Json:
    """JSON Schema lets 12.0 be an integer, but a server that finds it in a path does not."""
    if isinstance(value, dict):
        return {key: _whole_numbers(child) for key, child in value.items()}
    if isinstance(value, list):
        return list(map(_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _texts(node: Node) -> list[str]:
    return [entry.text for entry in (node.items if node.is_array else [node]) if entry.text]


def _free_name(taken: Mapping[str, OfferedTool], *wishes: str) -> str:
    names: Iterable[str] = (*wishes, f"{wishes[0][:58]}_{len(taken)}")
    return next(name for wish in names if (name := re.sub(r"[^A-Za-z0-9_-]", "_", wish)[:64]) not in taken)


def _parameters(schema: Schema) -> Schema:
    return {"properties": {}} | _portable(schema) | {"type": "object"}


def _portable(schema: Schema) -> Schema:
    """Without the OpenAPI habits for which model servers refuse a whole request."""
    kept = {
        key: value
        for key, value in schema.items()
        if key not in ("nullable", "xml", "discriminator", "$schema")
        and not key.startswith("x-")
        and not (key.startswith("exclusiveM") and isinstance(value, bool))
    }
    if "properties" in kept:
        properties = kept["properties"].items()
        kept["properties"] = {
            name: _portable(child) for name, child in properties if not child.get("readOnly")
        }
    if kept.get("type") == "array":
        kept["items"] = _portable(kept.get("items", {}))
    if kept.get("type") == "file":
        kept["type"] = "string"
    return kept | {key: list(map(_portable, kept[key])) for key in ("anyOf", "oneOf") if key in kept}


def _checkable(schema: Schema) -> Schema:
    kept = {key: schema[key] for key in _CHECKED if key in schema}
    if schema.get("nullable") is True and isinstance(kept.get("type"), str):
        kept["type"] = [kept["type"], "null"]
    kept["properties"] = {name: _checkable(child) for name, child in schema.get("properties", {}).items()}
    if "items" in schema:
        kept["items"] = _checkable(schema["items"])
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = list(map(_checkable, branches))
    return kept
