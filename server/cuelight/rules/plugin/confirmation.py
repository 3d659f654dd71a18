"""What the user is asked before a call."""

import re
from collections.abc import Iterator

from cuelight.project.model import Function
from cuelight.project.openapi import Operation
from cuelight.rules.finding import Finding, Fix, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import plugin_functions, used_operations
from cuelight.rules.wording import key_of, place_of, quoted, respell_at, unknown_name
from cuelight.syntax.edits import rename_key

CONSEQUENTIAL = "x-openai-isConsequential"

_PLACEHOLDER = re.compile(r"(?<!\$)\{\{ *(?P<prefix>function\.parameters\.)?(?P<name>[^\s{}.\[]+)[^{}]*\}\}")


@rule("confirmation-placeholder", Severity.WARNING, plugin_functions)
def confirmation_placeholder(function: Function) -> Iterator[Finding]:
    """A confirmation's text has a `{{function.parameters.NAME}}` that names no parameter.

    The user would be asked to approve a call without seeing that value.
    """
    confirmation = function.declaration["capabilities"]["confirmation"]
    if not confirmation or not (function.operation or function.tool or function.parameter_nodes):
        return
    names = function.parameter_nodes
    for text in (confirmation["title"], confirmation["body"]):
        for found in _PLACEHOLDER.finditer(text.text):
            name = found["name"]
            place = place_of(text, name, found.start("name"))
            if not found["prefix"]:
                message = (
                    f"{quoted(found.group())} is not filled. The form is {{{{function.parameters.NAME}}}}."
                )
                yield Finding(place or text.span, message)
            elif name not in names:
                message = f"{quoted(function.name)} has no parameter {quoted(name)}."
                yield unknown_name(place or text.span, message, name, names, respell_at(place))


@rule("consequential-flag", Severity.WARNING, used_operations)
def consequential_flag(operation: Operation) -> Iterator[Finding]:
    """An operation's `x-openai-isConsequential` is misspelt or is not a boolean, so it has no effect.

    One page of Microsoft's spells it `x-oai-isConsequential`. The toolkit and the page on confirmations do
    not.
    """
    if flag := operation.node[CONSEQUENTIAL]:
        if not isinstance(flag.value, bool) and not flag.unresolved:
            yield Finding(flag.head, f"{CONSEQUENTIAL} must be true or false, without quotes.")
        return
    for key, node in operation.node.members.items():
        if "conseq" in key.lower():
            fixes = (
                (Fix(f"Change to {CONSEQUENTIAL}", (rename_key(node, CONSEQUENTIAL),)),)
                if node.key_span
                else ()
            )
            yield Finding(key_of(node), f"Copilot reads {CONSEQUENTIAL}, not {quoted(key)}.", fixes=fixes)


@rule("ignored-always-allow", Severity.WARNING, plugin_functions)
def ignored_always_allow(function: Function) -> Iterator[Finding]:
    """`isNonConsequential` is set where it has no effect.

    For OpenAPI it applies only to a GET operation that has no `x-openai-isConsequential`.
    """
    flag, operation = (
        function.declaration["capabilities"]["confirmation"]["isNonConsequential"],
        function.operation,
    )
    if flag.value is True and operation and (operation.method != "GET" or operation.node[CONSEQUENTIAL]):
        yield Finding(key_of(flag), f"This has no effect here. Set {CONSEQUENTIAL} on the operation instead.")
