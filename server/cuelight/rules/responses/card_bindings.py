"""The expressions in a card."""

from collections.abc import Iterator

from cuelight.project.model import Function
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.responses.bindings import bound_strings, expressions, is_balanced, paths_read
from cuelight.rules.responses.citations import at_wrong_level, dead_end
from cuelight.rules.responses.shapes import DeadEnd
from cuelight.rules.subjects import functions
from cuelight.rules.wording import quoted
from cuelight.syntax.tree import Node


@rule("card-binding-not-in-result", Severity.WARNING, functions)
def card_binding_not_in_result(function: Function) -> Iterator[Finding]:
    """A card reads a property that its data does not have, so it shows `${...}` as written, or a fallback.

    A card is bound to each result that `data_path` selects. `$data` narrows that for an element and all
    within it, and `$root` leads back out. Nothing is concluded from an open schema. Each property is reported
    once for a card.
    """
    ends: dict[tuple[str | None, ...], list[tuple[Node, DeadEnd]]] = {}
    for node, scope in bound_strings(function) if function.card and function.output_schema else ():
        for steps in (path for expression in expressions(node.text) for path in paths_read(expression)):
            if isinstance(end := scope.follow(steps), DeadEnd):
                names = tuple(step.name for step in steps[: steps.index(end.step) + 1])
                ends.setdefault(names, []).append((node, end))
    for names, places in ends.items() if ends and not at_wrong_level(function) else ():
        before = [name for name in names[:-1] if name and not name.startswith("$")]
        holder = quoted(before[-1]) if before else f"Here, the data from {quoted(function.name)}"
        yield dead_end(function, places, holder)


@rule("card-expression", Severity.WARNING, functions)
def card_expression(function: Function) -> Iterator[Finding]:
    """A card's expression is empty, or leaves a brace, bracket or quote open, so it cannot be evaluated."""
    for node in function.card.walk() if function.card else ():
        for expression in expressions(node.text):
            if not expression.closed:
                yield Finding(node.span, 'An expression here starts with "${" and has no closing "}".')
            elif not is_balanced(expression):
                yield Finding(
                    node.span,
                    f"The expression {quoted(expression.text)} is empty or leaves a bracket or quote open.",
                )
