"""What the store asks of each function."""

from collections.abc import Iterator

from cuelight.project.model import Function
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.plugin.confirmation import CONSEQUENTIAL
from cuelight.rules.registry import rule
from cuelight.rules.responses.bindings import expressions
from cuelight.rules.responses.cards import elements
from cuelight.rules.subjects import plugin_functions
from cuelight.rules.wording import key_of, opening_of, quoted
from cuelight.spec import limits


@rule("store-confirmation", Severity.WARNING, plugin_functions)
def store_confirmation(function: Function) -> Iterator[Finding]:
    """A function that creates, changes or deletes something does not confirm it as the store requires.

    It must stay consequential, have a confirmation text that names the action and asks permission, and show
    its outcome as a card. Any operation but a GET is taken to change something.
    """
    if function.read_only is not False:
        return
    capabilities = function.declaration["capabilities"]
    flag = function.operation.node[CONSEQUENTIAL] if function.operation else None
    if flag and flag.value is False:
        yield Finding(
            key_of(flag), "The store requires an operation that changes data to stay consequential."
        )
    if not capabilities["confirmation"]["body"].text.strip():
        message = (
            f"The store requires {quoted(function.name)} to have a confirmation text that asks permission."
        )
        yield Finding(function.name_node.span, message)
    if not capabilities["response_semantics"]:
        yield Finding(
            function.name_node.span,
            f"The store requires {quoted(function.name)} to show its outcome as a card.",
        )


@rule("store-card", Severity.WARNING, plugin_functions)
def store_card(function: Function) -> Iterator[Finding]:
    """A card shows fewer than two facts besides its title and logo, or its result has no URL.

    A fact is a text that is bound to the result. The URL is the `url` of `response_semantics.properties`, or
    the card's `metadata.webUrl`.
    """
    if not (card := function.card):
        return
    texts = [node["text"] for node in elements(function)]
    texts += [fact["value"] for node in elements(function) for fact in node["facts"]]
    if sum(any(expressions(text.text)) for text in texts) <= limits.STORE_CARD_FACTS:
        message = (
            f"The store requires a card to show a title and {limits.STORE_CARD_FACTS} more facts from the "
            "result."
        )
        yield Finding(opening_of(card), message)
    semantics = function.response_semantics
    if not semantics["properties"]["url"] and not card["metadata"]["webUrl"]:
        yield Finding(
            key_of(semantics), 'The store requires a card\'s result to have a "url" in "properties".'
        )
