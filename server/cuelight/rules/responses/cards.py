"""A card's elements and actions."""

from collections.abc import Iterator
from typing import Final
from weakref import WeakKeyDictionary

from cuelight.project.model import Action, Function, Project
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import (
    functions,
    is_known_text,
    knows_every_function,
    plugin_actions,
    plugin_functions,
    projects,
)
from cuelight.rules.wording import is_slip, listed, opening_of, quoted, respell_value, unknown_name
from cuelight.spec import limits
from cuelight.spec.catalog import version_number
from cuelight.syntax.edits import replace_text
from cuelight.syntax.tree import Node

_TYPES: Final = (
    *(
        "AdaptiveCard",
        "TextBlock",
        "RichTextBlock",
        "TextRun",
        "Image",
        "ImageSet",
        "Media",
        "FactSet",
        "ActionSet",
    ),
    *("Container", "ColumnSet", "Column", "Table", "TableRow", "TableCell"),
    *(f"Input.{kind}" for kind in ("Text", "Number", "Date", "Time", "Toggle", "ChoiceSet")),
    *(
        f"Action.{kind}"
        for kind in ("OpenUrl", "OpenUrlDialog", "Execute", "Submit", "ShowCard", "ToggleVisibility")
    ),
)
_UNSUPPORTED: Final = {
    "Action.Submit": (
        'Copilot does nothing with "Action.Submit". Use "Action.Execute", with a function as its "verb".'
    ),
    "Action.ToggleVisibility": 'Microsoft lists "Action.ToggleVisibility" as unsupported in Copilot.',
}

_elements: WeakKeyDictionary[Function, list[Node]] = WeakKeyDictionary()


def elements(function: Function) -> list[Node]:
    """The objects in the function's card that have a `type`, apart from the data that they carry."""
    if function not in _elements:
        found, pending = [], [function.card] if function.card else []
        while pending:
            node = pending.pop()
            if "type" in node.members:
                found.append(node)
            pending += [
                child for key, child in node.children() if key not in ("data", "$data") and not child.text
            ][::-1]
        _elements[function] = found
    return _elements[function]


@rule("invalid-card", Severity.WARNING, functions)
def invalid_card(function: Function) -> Iterator[Finding]:
    """A template is not an Adaptive Card, or has an element whose type is misspelt, so it is not drawn.

    A card needs `"type": "AdaptiveCard"` and a `version`.
    """
    card = function.card and (function.card["responseCardTemplate"] or function.card)
    if not card or (function.declaration["apiResponseRenderingTemplateFile"] and card is function.card):
        return
    misspelt = set()
    for kind in (element["type"] for element in elements(function)):
        if kind.text not in _TYPES and (meant := [name for name in _TYPES if is_slip(kind.text, name)]):
            misspelt.add(kind)
            yield unknown_name(
                kind.span, f"Cards have no type {quoted(kind.text)}.", kind.text, meant, respell_value(kind)
            )
    if card["type"].text != "AdaptiveCard" and card["type"] not in misspelt:
        yield Finding(
            card["type"].span if card["type"] else opening_of(card),
            'A card must have "type": "AdaptiveCard".',
        )
    elif not card["version"]:
        yield Finding(card["type"].span, 'This card has no "version", such as "1.5".')


@rule("unsupported-card-action", Severity.WARNING, plugin_functions)
def unsupported_card_action(function: Function) -> Iterator[Finding]:
    """A card has an action that Copilot does not run, or that needs a newer card version.

    `Action.Submit` and `Action.ToggleVisibility` are not supported. `Action.Execute` and
    `Action.OpenUrlDialog` need version 1.5, and the fix raises it.
    """
    for kind in (element["type"] for element in elements(function)):
        if kind.text in _UNSUPPORTED:
            yield Finding(kind.span, _UNSUPPORTED[kind.text])
        elif kind.text in ("Action.Execute", "Action.OpenUrlDialog") and function.card:
            version = function.card["version"]
            if (
                version_number(version.text) or limits.CARD_VERSION_FOR_ACTIONS
            ) < limits.CARD_VERSION_FOR_ACTIONS:
                message = f"{quoted(kind.text)} needs card version 1.5, and this card is {version.text}."
                fix = Fix(
                    "Change the card's version to 1.5", (replace_text(version, "1.5"),), not version.expansion
                )
                yield Finding(
                    kind.span, message, related=(Related(version.span, "The version."),), fixes=(fix,)
                )


@rule("card-action-without-function", Severity.WARNING, projects)
def card_action_without_function(project: Project) -> Iterator[Finding]:
    """The `verb` of an `Action.Execute` is not one of the agent's functions, so its button calls nothing."""
    if not knows_every_function(project):
        return
    names = {function.name: None for function in functions(project)}
    for element in (element for function in plugin_functions(project) for element in elements(function)):
        if element["type"].text != "Action.Execute":
            continue
        verb = element["verb"]
        if not verb:
            yield Finding(
                element["type"].span, 'This action has no "verb", which names the function that it calls.'
            )
        elif is_known_text(verb) and verb.text not in names and "${" not in verb.text:
            message = f"The agent has no function {quoted(verb.text)} for this action to call."
            yield unknown_name(verb.span, message, verb.text, names, respell_value(verb))


@rule("card-action-arguments", Severity.INFO, plugin_actions)
def card_action_arguments(action: Action) -> Iterator[Finding]:
    """An `Action.Execute` does not supply an argument that its function requires.

    Arguments come from the action's `data` and from the card's inputs, by their `id`.
    """
    by_name = {function.name: function for function in action.functions}
    for on_card in map(elements, action.functions):
        for button in (element for element in on_card if "verb" in element.members):
            called = by_name.get(button["verb"].text)
            inputs = [element["id"].text for element in on_card if element["type"].text.startswith("Input.")]
            supplied = {*inputs, *button["data"].members}
            required = called.input_schema["required"] if called and not button["data"].text else []
            if missing := [name for name in required if name not in supplied]:
                yield Finding(
                    button["verb"].span, f"Neither an input nor this action's data gives {listed(missing)}."
                )
