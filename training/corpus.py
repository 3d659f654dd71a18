"""Reads the invented agents and their prompts. README.md in this folder describes the format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import Factory, define, frozen

HERE = Path(__file__).parent

_FUNCTION = re.compile(r"(\w+) ([A-Z]+) ([\w-]+)\((.*?)\)(?: -> ([\w ]+))? \| (.*)")
_PARAMETER = re.compile(r"(\w+)(!?)(?::(\w+))?(?:=(\S+))?(?: ~(.*))?")
_PROMPT = re.compile(r"\s*(?:(es|fr|de): )?(.*)")
_TYPES = {
    "int": {"type": "integer"},
    "num": {"type": "number"},
    "bool": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "email": {"type": "string", "format": "email"},
    "url": {"type": "string", "format": "uri"},
    None: {"type": "string"},
}


@frozen
class Prompt:
    text: str
    language: str
    intent: str
    """What it asks for: an effect, or `general` when it needs no function."""
    function: str | None = None


@frozen
class FunctionSpec:
    effect: str
    method: str
    name: str
    description: str
    schema: dict[str, Any]
    fields: list[str]
    action: tuple[str, str]


@define
class AgentSpec:
    name: str
    description: str
    instructions: list[str] = Factory(list)
    starters: list[str] = Factory(list)
    functions: list[FunctionSpec] = Factory(list)
    prompts: list[Prompt] = Factory(list)


def read_agents() -> list[AgentSpec]:
    texts = [file.read_text(encoding="utf-8") for file in sorted((HERE / "agents").glob("*.txt"))]
    return [_agent(block.splitlines()) for text in texts for block in text.strip().split("\n\n")]


def read_general() -> list[Prompt]:
    return [_prompt(line, "general") for line in _lines("general.txt")]


def read_intents() -> Iterator[Prompt]:
    intent = ""
    for line in _lines("intents.txt"):
        if line.startswith(" "):
            yield _prompt(line, intent)
        else:
            intent = line


def _lines(name: str) -> list[str]:
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def _agent(lines: list[str]) -> AgentSpec:
    name, description = lines[0].removeprefix("agent ").split(" | ")
    agent, action = AgentSpec(name, description), (name, description)
    current: FunctionSpec | None = None
    for line in lines[1:]:
        keyword, _, rest = line.partition(" ")
        if not keyword:
            agent.prompts.append(
                _prompt(line, current.effect, current.name) if current else _prompt(line, "")
            )
        elif keyword == "says":
            agent.instructions.append(rest)
        elif keyword == "starter":
            agent.starters.append(rest)
        elif keyword == "action":
            action = (rest.partition(" | ")[0], rest.partition(" | ")[2])
        elif keyword == "none":
            current = None
        else:
            current = _function(line, action)
            agent.functions.append(current)
    return agent


def _prompt(line: str, intent: str, function: str | None = None) -> Prompt:
    language, text = _groups(_PROMPT, line)
    return Prompt(text, language or "en", intent, function)


def _function(line: str, action: tuple[str, str]) -> FunctionSpec:
    effect, method, name, parameters, fields, description = _groups(_FUNCTION, line)
    schema: dict[str, Any] = {"type": "object", "properties": {}, "required": []}
    for parameter in filter(None, parameters.split("; ")):
        key, required, kind, choices, about = _groups(_PARAMETER, parameter)
        extras = {"enum": choices and choices.split("/"), "description": about}
        schema["properties"][key] = _TYPES[kind] | {name: value for name, value in extras.items() if value}
        schema["required"] += [key] * bool(required)
    return FunctionSpec(effect, method, name, description, schema, (fields or "").split(), action)


def _groups(pattern: re.Pattern[str], line: str) -> tuple[Any, ...]:
    if not (found := pattern.fullmatch(line)):
        raise ValueError(f"Cannot read this line: {line}")
    return found.groups()
