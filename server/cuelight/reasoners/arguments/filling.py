"""Builds a call from what a prompt says, what the conversation already holds and the schema's defaults."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from datetime import date, datetime, time

from cuelight.orchestrator.records import Call
from cuelight.orchestrator.wording import shortened
from cuelight.project.model import Function
from cuelight.reasoners.arguments.assignment import Filled, assign
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind
from cuelight.reasoners.arguments.respelling import respelt
from cuelight.reasoners.arguments.slots import Path, Slot, form_of, settled
from cuelight.reasoners.arguments.values import written_moment
from cuelight.reasoners.arguments.words import read_prompt
from cuelight.syntax.tree import Json, Schema


def fill_arguments(function: Function, prompt: str, *, today: date | None = None) -> Call:
    """A required value that neither the prompt nor the schema gives is listed as missing, never made up."""
    today = today or date.today()
    return completed(with_values(Call(function, {}), read_values(function, prompt, today), prompt), today)


def read_values(function: Function, prompt: str, today: date, expected: Sequence[str] = ()) -> list[Filled]:
    form = form_of(function)
    if not form.slots:
        return []
    asked = {slot.path for slot in form.slots if ".".join(slot.path) in expected}
    return assign(respelt(read_prompt(prompt), form), form, today, asked)


def with_values(call: Call, values: Sequence[Filled], prompt: str) -> Call:
    """The call with these values laid over its own."""
    arguments, words = deepcopy(dict(call.arguments)), read_prompt(prompt)
    said: dict[str, list[str]] = {}
    for entry in values:
        place(arguments, entry.slot, entry.value, entry.row)
        for mention in entry.mentions:
            text = mention.value if mention.kind is Kind.QUOTED else words.slice(mention.start, mention.stop)
            said.setdefault(entry.slot.path[0], []).append(f'"{shortened(text, 60)}"')
    guessed = {entry.slot.path[0] for entry in values if entry.is_guess}
    origins = {
        name: f"from {', '.join(texts)} in the prompt{', as a guess' * (name in guessed)}"
        for name, texts in said.items()
    }
    return Call(call.function, arguments, call.missing, {**call.origins, **origins})


def place(arguments: dict[str, Json], slot: Slot, value: Json, row: int = 0) -> None:
    holder = arguments
    for depth, name in enumerate(slot.path[:-1], start=1):
        if slot.path[:depth] == slot.row_of:
            items = holder.setdefault(name, [])
            items += [{} for _ in range(row + 1 - len(items))]
            holder = items[row]
        else:
            holder = holder.setdefault(name, {})
    holder[slot.path[-1]] = value


def completed(call: Call, today: date) -> Call:
    """The call with the defaults of its required parameters, and with `missing` up to date."""
    schema = settled(call.function.input_schema)
    slots = {slot.path: slot for slot in form_of(call.function).slots}
    arguments, origins = deepcopy(dict(call.arguments)), dict(call.origins)

    def complete(holder: dict[str, Json], parent: Schema, path: Path) -> Iterator[str]:
        properties: Mapping[str, Schema] = parent.get("properties", {})
        for name in dict.fromkeys([*properties, *parent.get("required", ())]):
            child, here = settled(properties.get(name, {})), (*path, name)
            if (
                name not in holder
                and name in parent.get("required", ())
                and child.get("readOnly") is not True
            ):
                value, origin = _default(child, slots.get(here), today)
                if not origin:
                    yield ".".join(here)
                    continue
                holder[name] = value
                origins.setdefault(here[0], origin)
            value = holder.get(name)
            if isinstance(value, dict):
                yield from complete(value, child, here)
            elif isinstance(value, list):
                for item in (item for item in value if isinstance(item, dict)):
                    yield from complete(item, settled(child.get("items", {})), here)

    missing = tuple(dict.fromkeys(complete(arguments, schema, ())))
    ordered = {
        name: arguments[name] for name in schema.get("properties", {}) if name in arguments
    } | arguments
    kept = {name: value for name, value in ordered.items() if value != {} or not missing}
    return Call(call.function, kept, missing, {name: origins[name] for name in kept if name in origins})


def _default(schema: Schema, slot: Slot | None, today: date) -> tuple[Json, str]:
    """The value that the author gave for when the user gives none, and where it is written."""
    if schema.get("default") not in (None, ""):
        return deepcopy(schema["default"]), "the schema's default"
    only = [schema["const"]] if "const" in schema else schema.get("enum", ())
    if len(only) == 1:
        return deepcopy(only[0]), "the only value that the schema allows"
    if schema.get("required") and "properties" in schema:
        return {}, "the schema's defaults"
    if slot is None or slot.many:
        return None, ""
    dated = slot.holds in (Holds.DATE, Holds.DATETIME)
    if dated and re.search(r"(?i)default[^.]*(?:current date|today)", slot.description):
        return written_moment(slot, datetime.combine(today, time())), "today, as its description says"
    stated = _STATED_DEFAULT.search(slot.description)
    if stated and slot.type == "string":
        return stated[1], "the default in its description"
    return None, ""


_STATED_DEFAULT = re.compile(
    r"""(?i)(?:defaults? (?:to|is|value is)|always (?:use|set to)):? ['"`]([^'"`]+)['"`]"""
)
