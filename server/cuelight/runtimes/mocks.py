"""The response that stands in for a server's: the author's example, or data made from a schema."""

import json
from collections.abc import Sequence

from cuelight.orchestrator.json_values import parse_body, type_of
from cuelight.orchestrator.records import Call, Trouble
from cuelight.orchestrator.wording import as_text, singular
from cuelight.project.model import Function, RuntimeKind
from cuelight.project.openapi import Operation
from cuelight.project.schemas import resolve
from cuelight.runtimes.adaptive_cards import bindings
from cuelight.runtimes.answers import JSON_HEADERS, Answered
from cuelight.runtimes.results import data_path, dotted_keys, rooted
from cuelight.runtimes.sample_data import Sampler
from cuelight.runtimes.sample_values import words_of
from cuelight.syntax.tree import Json, Schema

_CONNECTIVES = ("by", "for", "to", "from", "with", "in", "of", "on")
_VAGUE = ("all", "my", "detail", "info", "information", "list", "data", "id", "status", "search", "query")
_DESCRIBING = {"type", "properties", "items", "oneOf", "anyOf", "enum", "example"}
_LISTING = {"list", "search", "find", "query"}


def mock_answer(call: Call) -> Answered:
    function, operation = call.function, call.function.operation
    sampler = Sampler(call.arguments, _subject(function), _gives_many(function))
    if function.runtime and function.runtime.kind is RuntimeKind.BOT:
        return Answered(200, JSON_HEADERS, _search_result(call), "Mocked from the command", generated=True)
    status, headers = 200, JSON_HEADERS
    if operation:
        status = operation.success[0]
        if (
            status == 204
            or operation.method == "HEAD"
            or not (operation.response or function.response_semantics)
        ):
            return Answered(status, {}, None, "Mocked: the response declares no content", generated=True)
        headers = {"Content-Type": operation.response[0]} if operation.response else JSON_HEADERS
        if (example := _example(operation)) is not None:
            return Answered(
                status, headers, sampler.echoed(example), "Mocked from the response's example", True
            )
    schema, origin = function.output_schema or {}, "Mocked from the response schema"
    keys, troubles = dotted_keys(rooted(data_path(function).text or "$")), []
    is_text = schema.get("type") == "string" and "json" in headers["Content-Type"]
    if is_text and operation and operation.response and (keys or function.card):
        message = (
            f"The response of {function.name} is declared as a string, yet its data_path or card reads an "
            "object. The mock follows those. Describe the object, so that Copilot knows its fields too."
        )
        troubles.append(Trouble("vague_schema", message, operation.response[1]["schema"].head, "info"))
    if troubles or not schema.keys() & _DESCRIBING or _is_open(schema):
        schema, origin = _guessed_schema(call, schema), "Mocked by guesswork: no response schema describes it"
    elif keys is not None:
        schema = _filled_in(schema, keys, call)
    return Answered(status, headers, wrapped(function, sampler.sample(schema)), origin, True, tuple(troubles))


def wrapped(function: Function, payload: Json) -> Json:
    """The body that carries a payload on the function's runtime."""
    if not function.runtime or function.runtime.kind is not RuntimeKind.MCP:
        return payload
    text = payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)
    result = {"content": [{"type": "text", "text": text}], "isError": False}
    return result | {"structuredContent": payload} if isinstance(payload, dict) else result


def _subject(function: Function) -> str:
    """The noun in a name such as getRepairsByOwner."""
    words = words_of(function.name)
    before = words[: next((i for i, word in enumerate(words) if i and word in _CONNECTIVES), len(words))]
    return next((noun for word in reversed(before) if (noun := singular(word)) not in _VAGUE), "item")


def _gives_many(function: Function) -> bool:
    """False for a call that writes, and for a name such as getUserDetails."""
    words = words_of(function.name)
    is_plural = any(singular(word) != word and singular(word) not in _VAGUE for word in words)
    is_single = function.read_only is False or (words[:1] == ("get",) and not is_plural)
    return bool(_LISTING.intersection(words)) or not is_single


def _example(operation: Operation) -> Json:
    if not operation.response:
        return None
    kind, holder = operation.response
    if operation.root["swagger"]:
        example = holder["examples"][kind].plain()
    else:
        named = (resolve(operation.root, entry)["value"] for entry in holder["examples"].members.values())
        example = (holder["example"] or next(filter(None, named), holder["example"])).plain()
    return parse_body(example) if isinstance(example, str) and "json" in kind else example


def _is_open(schema: Schema) -> bool:
    """Whether it is an object, or a list of them, of which it says no more."""
    if schema.keys() & {"example", "examples", "oneOf", "anyOf"}:
        return False
    if type_of(schema) == "array":
        return not schema.get("items") or _is_open(schema["items"])
    return type_of(schema) == "object" and not schema.get("properties")


def _filled_in(schema: Schema, keys: Sequence[str], call: Call) -> Schema:
    """The schema, with a guess at the results if it leaves them open."""
    if not keys:
        if not _is_open(schema):
            return schema
        record = _guessed_record(call)
        return {"type": "array", "items": record} if type_of(schema) == "array" else record
    properties = schema.get("properties", {})
    if keys[0] not in properties:
        return schema
    return schema | {"properties": properties | {keys[0]: _filled_in(properties[keys[0]], keys[1:], call)}}


def _guessed_schema(call: Call, declared: Schema) -> Schema:
    """The shape that the function's own `data_path`, citations and card expect."""
    function, record = call.function, _guessed_record(call)
    path = rooted(data_path(function).text or "$").removesuffix("[*]")
    keys = dotted_keys(path) or []
    listing = {"type": "array", "items": record}
    if type_of(declared) == "array":
        return listing
    if not data_path(function).text and _LISTING.intersection(words_of(function.name)):
        keys = ["results"]
    schema: Schema = listing if keys else record
    for key in reversed(keys):
        schema = {"properties": {key: schema}}
    return schema


def _guessed_record(call: Call) -> Schema:
    function = call.function
    record: Schema = {"properties": {}}
    mapped = function.response_semantics["properties"].members
    cited = [dotted_keys(rooted(path.text)) for name, path in mapped.items() if name != "template_selector"]
    wanted = [(keys, "") for keys in cited if keys] + [(each.keys, each.kind) for each in bindings(function)]
    for keys, kind in wanted:
        holder = record
        for key in keys:
            holder = (
                holder.setdefault("properties", {}).setdefault(key, {})
                if key
                else holder.setdefault("items", {})
            )
        if kind:
            holder["type"] = kind
    if not record["properties"]:
        record["properties"] = {"id": {}, "title": {}, "description": {}}
    if not _gives_many(function):
        declared = function.input_schema.get("properties", {})
        record["properties"] |= {name: declared[name] for name in call.arguments if name in declared}
    return record


def _search_result(call: Call) -> Json:
    asked = {name: as_text(value) for name, value in call.arguments.items() if as_text(value)}
    topic = next(iter(asked.values()), call.function.declaration["title"].text or call.function.name)

    def attachment(number: int) -> Json:
        title, text = f"{topic} (sample {number})", f"Sample result {number} of {call.function.name}."
        body = [
            {"type": "TextBlock", "text": title, "weight": "Bolder", "wrap": True},
            {"type": "TextBlock", "text": text, "wrap": True},
            {"type": "FactSet", "facts": [{"title": name, "value": value} for name, value in asked.items()]},
        ]
        return {
            "contentType": "application/vnd.microsoft.card.adaptive",
            "content": {"type": "AdaptiveCard", "version": "1.5", "body": body if asked else body[:2]},
            "preview": {
                "contentType": "application/vnd.microsoft.card.hero",
                "content": {"title": title, "text": text},
            },
        }

    attachments = [attachment(number) for number in (1, 2, 3)]
    return {"composeExtension": {"type": "result", "attachmentLayout": "list", "attachments": attachments}}
