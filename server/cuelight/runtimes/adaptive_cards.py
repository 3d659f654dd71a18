"""Chooses the Adaptive Card for each result (api-plugin-adaptive-cards). The editor expands and draws it."""

import re
from collections.abc import Iterator
from functools import cache
from weakref import WeakKeyDictionary

from attrs import frozen

from cuelight.orchestrator.events import BoundCard
from cuelight.orchestrator.json_values import member, objects, text_of
from cuelight.orchestrator.limits import RESPONSE_ITEMS
from cuelight.orchestrator.records import Trouble
from cuelight.orchestrator.wording import as_text, shortened
from cuelight.project.model import Function, RuntimeKind
from cuelight.rules.responses.bindings import expressions, paths_read
from cuelight.runtimes.results import Results, first
from cuelight.syntax.tree import Json, Node

_ADAPTIVE = "application/vnd.microsoft.card.adaptive"
_CALLED = re.compile(r"\b(\w+)\(\s*$")
_TAKES = {
    **dict.fromkeys(("count", "join", "first", "last"), "array"),
    **dict.fromkeys(("formatNumber", "mul", "div", "add", "sub", "round"), "number"),
}

Keys = tuple[str | None, ...]
"""A path from a result. None stands for each item of an array."""


@frozen
class Binding:
    keys: Keys
    node: Node
    bare: bool
    """Shown as it is and under no condition, so a missing value leaves `${...}` on the card."""
    kind: str = ""
    """The JSON type that the expression around it needs, where that shows."""


_bindings: WeakKeyDictionary[Function, tuple[Binding, ...]] = WeakKeyDictionary()


def static_template(function: Function) -> Node | None:
    card = function.card
    return (card["responseCardTemplate"] or card) if card else None


def bindings(function: Function) -> tuple[Binding, ...]:
    """The properties of a result that the function's card reads."""
    if function not in _bindings:
        template = static_template(function)
        _bindings[function] = tuple(_read(template, (), guarded=False)) if template else ()
    return _bindings[function]


def cards_for(function: Function, body: Json, results: Results) -> tuple[list[BoundCard], list[Trouble]]:
    if function.runtime and function.runtime.kind is RuntimeKind.BOT:
        attachments = objects(member(body, "composeExtension", "attachments"))[:RESPONSE_ITEMS]
        return [BoundCard(_attachment_card(each), {}, function.name_node.head) for each in attachments], []
    static, selector = (
        static_template(function),
        function.response_semantics["properties"]["template_selector"],
    )
    plain = cache(static.plain) if static else None
    cards, troubles, statically_shown = [], [], []
    for item in results.items[:RESPONSE_ITEMS]:
        path = first(selector.text, item)
        dynamic = first(path, results.payload) if isinstance(path, str) else None
        if isinstance(dynamic, dict):
            cards.append(BoundCard(dynamic, item, selector.head))
            continue
        if selector.text and (path is not None or not static):
            found = "finds nothing on a result"
            if path is not None:
                found = f'gives "{shortened(as_text(path), 80)}", which leads to no card in the response'
            fallback = (
                "The static template is used." if static else "There is no static template to fall back on."
            )
            troubles.append(
                Trouble("template_not_found", f"template_selector {found}. {fallback}", selector.head)
            )
        if static and plain:
            cards.append(BoundCard(plain(), item, static.head))
            statically_shown.append(item)
    return cards, [*troubles, *_unbound(function, statically_shown)]


def _unbound(function: Function, items: list[Json]) -> Iterator[Trouble]:
    lacking = {
        ".".join(filter(None, binding.keys)): binding.node
        for binding in bindings(function)
        if binding.bare and any(_lacks(item, binding.keys) for item in items)
    }
    if lacking:
        names = ", ".join(f'"{name}"' for name in lacking)
        message = (
            f"The card of {function.name} reads {names}, which a result does not have, so the card shows "
            "the bare expression or leaves that part out. Correct the name, or guard it with $when or if()."
        )
        yield Trouble("card_binding_missing", message, next(iter(lacking.values())).head)


def _lacks(value: Json, keys: Keys) -> bool:
    if not keys:
        return value is None
    if keys[0] is None:
        return any(_lacks(item, keys[1:]) for item in (value if isinstance(value, list) else [value]))
    return _lacks(member(value, keys[0]), keys[1:])


def _read(node: Node, scope: Keys, *, guarded: bool) -> Iterator[Binding]:
    if node.text:
        for expression in expressions(node.text):
            alone = expression.text.strip().replace(".", "").replace("$", "").isidentifier()
            for steps in paths_read(expression):
                if keys := _from_result(tuple(step.name for step in steps), scope):
                    taker = _CALLED.search(node.text, expression.start, steps[0].start)
                    yield Binding(
                        keys, node, alone and not guarded, _TAKES.get(taker[1], "") if taker else ""
                    )
        return
    guarded = guarded or "$when" in node.members
    data = node["$data"]
    if data and data.text.replace(" ", "") not in ("${$root}", "${$data}"):
        source = next(_read(data, scope, guarded=False), None) if data.text else None
        if source is None or not source.bare:
            return  # Bound to something computed or written in place, of which we know nothing.
        yield Binding(source.keys, data, not guarded)
        scope = (*source.keys, None)
    for key, child in node.children():
        if key != "$data":
            yield from _read(child, scope, guarded=guarded)


def _from_result(keys: Keys, scope: Keys) -> Keys:
    head = keys[0] or ""
    if head in ("$root", "$data"):
        return keys[1:] if head == "$root" else (*scope, *keys[1:])
    return () if head.startswith(("$", "@", "#")) else (*scope, *keys)


def _attachment_card(attachment: Json) -> Json:
    """Hero and thumbnail cards are drawn as the Adaptive Card that says the same."""
    content = member(attachment, "content")
    if text_of(attachment, "contentType") == _ADAPTIVE and isinstance(content, dict):
        return content
    styles: dict[str, Json] = {"title": {"weight": "Bolder"}, "subtitle": {"isSubtle": True}, "text": {}}
    body: list[Json] = [
        {"type": "TextBlock", "text": text, "wrap": True, **style}
        for key, style in styles.items()
        if (text := text_of(content, key))
    ]
    body += [
        {"type": "Image", "url": text_of(image, "url"), "altText": text_of(image, "alt"), "size": "Medium"}
        for image in objects(member(content, "images"))
    ]
    actions = [
        {"type": "Action.OpenUrl", "title": text_of(button, "title"), "url": text_of(button, "value")}
        for button in objects(member(content, "buttons"))
        if button.get("type") == "openUrl"
    ]
    return {"type": "AdaptiveCard", "version": "1.5", "body": body, "actions": actions}
