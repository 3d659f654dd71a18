"""Picks the results out of a response and cites them, as Copilot does (plugin-citations)."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from attrs import frozen

from cuelight.orchestrator.json_values import member, objects, parse_body, text_of
from cuelight.orchestrator.limits import CHARACTERS_PER_TOKEN, RESPONSE_ITEMS, TOKENS
from cuelight.orchestrator.records import Citation
from cuelight.orchestrator.urls import is_web_address
from cuelight.orchestrator.wording import as_text, shortened
from cuelight.project.model import Function, RuntimeKind
from cuelight.syntax.tree import Json, Node


def _with_twins(names: str) -> tuple[str, ...]:
    twins = ((name, re.sub("_(.)", lambda found: found[1].upper(), name)) for name in names.split())
    return tuple(dict.fromkeys(name for pair in twins for name in pair))


_ARRAYS = ("results", "items", "data", "value", "records", "entries")
_ALIASES = {
    "url": _with_twins("display_url web_url url citation_url reference_url website_url web_link link href"),
    "title": _with_twins("display_title title name display_name web_title subject heading caption"),
    "subtitle": _with_twins("subtitle description summary snippet source provider site_name highlight"),
}
_DOTTED = re.compile(r"\$(\.[^\W\d]\w*)*")
_LONGEST_LABEL = 200


class BadPath(Exception):
    """A JSONPath cannot be evaluated."""


@frozen
class Results:
    payload: Json
    """What `data_path` applies to: the body, less the wrapping of MCP or of a bot."""
    items: tuple[Json, ...]
    found: bool = True
    """Whether `data_path` led anywhere, if only to an empty array."""
    problem: str = ""


def data_path(function: Function) -> Node:
    """Absent when the function names none. A message extension's is in its rendering template."""
    template = function.card
    return (
        template["jsonPath"]
        if template and template["responseCardTemplate"]
        else function.response_semantics["data_path"]
    )


def rooted(path: str) -> str:
    return path if path.startswith("$") else f"$.{path}"


def dotted_keys(path: str) -> list[str] | None:
    """The keys of a path such as `$.a.b`. None for any other kind."""
    return path.split(".")[1:] if _DOTTED.fullmatch(path) else None


def find(path: str, value: Json) -> list[Json]:
    # Nearly every real path is dotted, and the library takes a tenth of a second to import.
    keys = dotted_keys(rooted(path))
    if keys is not None:
        reached = member(value, *keys)
        return [] if reached is None else [reached]
    from jsonpath import JSONPathError

    try:
        # The library would parse a string as JSON.
        return list(_compiled(rooted(path)).findall(value)) if isinstance(value, dict | list) else []
    except (JSONPathError, RecursionError) as error:
        raise BadPath(str(error).partition("\n")[0]) from None


def first(path: str, value: Json) -> Json:
    try:
        return next(iter(find(path, value)), None) if path else None
    except BadPath:
        return None


def read_results(function: Function | None, body: Json) -> Results:
    if function is None:
        found = _usual_array(body)
        return Results(body, tuple(found) if isinstance(found, list) else (found,))
    kind = function.runtime.kind if function.runtime else None
    if kind is RuntimeKind.BOT:
        attachments = objects(member(body, "composeExtension", "attachments"))
        summaries = tuple(map(_attachment_summary, attachments))
        return Results(list(summaries) or text_of(body, "composeExtension", "text"), summaries)
    payloads = _tool_payloads(body) if kind is RuntimeKind.MCP else [body]
    payload = payloads[0] if len(payloads) == 1 else payloads
    path = data_path(function)
    if not path.text or path.unresolved:
        matches = [_usual_array(each) for each in payloads if each is not None]
    else:
        try:
            matches = [match for each in payloads for match in find(path.text, each)]
        except BadPath as error:
            return Results(payload, (), found=False, problem=str(error))
        structured = member(body, "structuredContent") if kind is RuntimeKind.MCP else None
        if not matches and structured is not None:
            payload, matches = structured, find(path.text, structured)
    items = tuple(item for match in matches for item in (match if isinstance(match, list) else [match]))
    return Results(payload, items, found=bool(matches) or not path.text or path.unresolved)


def citations(function: Function, items: tuple[Json, ...]) -> tuple[Citation, ...]:
    mapping = function.response_semantics["properties"]

    def label(item: Json, field: str) -> str:
        if mapping.members:
            return as_text(first(mapping[field].text, item))
        return next(filter(None, (text_of(item, alias) for alias in _ALIASES[field])), "")

    cited = []
    for item in items:
        address = label(item, "url")
        url = address if is_web_address(address) else None
        title = label(item, "title") or (urlsplit(url).hostname if url else None)
        if title and (url or mapping.members):
            subtitle = label(item, "subtitle")
            cited.append(Citation(shortened(title, _LONGEST_LABEL), shortened(subtitle, _LONGEST_LABEL), url))
    return tuple(cited)


def estimated_tokens(value: Json) -> int:
    return len(as_text(value)) // CHARACTERS_PER_TOKEN


def within_limits(payload: Json) -> Json:
    """As much as Copilot's model would get: fewer items first, and failing that the start of the text."""
    for count in (RESPONSE_ITEMS, 12, 6, 3, 1):
        cut = _first_items(payload, count)
        if estimated_tokens(cut) <= TOKENS:
            return cut
    return shortened(as_text(cut), TOKENS * CHARACTERS_PER_TOKEN)


def tool_text(body: Json) -> str:
    return "\n".join(text_of(block, "text") for block in objects(member(body, "content"))).strip()


@lru_cache(maxsize=256)
def _compiled(path: str) -> Any:
    from jsonpath import JSONPathEnvironment

    return JSONPathEnvironment(strict=True).compile(path)


def _first_items(value: Json, count: int) -> Json:
    if isinstance(value, list):
        return [_first_items(item, count) for item in value[:count]]
    return (
        {key: _first_items(child, count) for key, child in value.items()}
        if isinstance(value, dict)
        else value
    )


def _usual_array(payload: Json) -> Json:
    return next((array for key in _ARRAYS if isinstance(array := member(payload, key), list)), payload)


def _tool_payloads(body: Json) -> list[Json]:
    blocks = objects(member(body, "content"))
    parsed = [parse_body(text_of(block, "text")) for block in blocks if block.get("type") == "text"]
    structured = member(body, "structuredContent")
    if structured is not None and not any(isinstance(each, dict | list) for each in parsed):
        return [structured]
    return parsed or [None]


def _attachment_summary(attachment: Json) -> Json:
    content = member(attachment, "preview", "content") or member(attachment, "content")
    summary = {key: text_of(content, key) for key in ("title", "subtitle", "text")}
    summary["url"] = text_of(attachment, "content", "metadata", "webUrl") or text_of(content, "tap", "value")
    return {key: text for key, text in summary.items() if text} or {"title": "A card with no preview"}
