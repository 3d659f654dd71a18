"""The JSONPaths of `response_semantics`, against the response's schema."""

import re
from collections.abc import Iterator

from cuelight.project.model import Function
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.responses.shapes import (
    DeadEnd,
    at_path,
    each_item,
    fields,
    follow,
    is_array,
    parse_path,
    result_schema,
    results_path,
)
from cuelight.rules.subjects import functions, is_known_text
from cuelight.rules.wording import place_of, quoted, respell_at, respell_value, unknown_name
from cuelight.syntax.tree import Node, Schema


@rule("invalid-json-path", Severity.WARNING, functions)
def invalid_json_path(function: Function) -> Iterator[Finding]:
    """A `data_path` or a citation field is not a JSONPath (RFC 9535), so it selects nothing.

    A path starts with `$`, as in `$.results`. A name with other signs than letters, digits and underscores
    goes in brackets: `$['first-name']`. Text cannot be joined to a path.
    """
    semantics = function.response_semantics
    for node in filter(is_known_text, [semantics["data_path"], *semantics["properties"].members.values()]):
        if parse_path(node.revealed)[1] or _compiles(node.revealed):
            continue
        rooted = f"$.{node.text.lstrip('.')}"
        edits = tuple(respell_value(node)(rooted)) if parse_path(rooted)[1] else ()
        advice = "" if node.text.startswith("$") else ' A path starts with "$".'
        fixes = (Fix(f"Change to {quoted(rooted)}", edits),) if edits else ()
        yield Finding(node.span, f"{quoted(node.text)} is not a JSONPath.{advice}", fixes=fixes)


@rule("data-path-not-in-response", Severity.WARNING, functions)
def data_path_not_in_response(function: Function) -> Iterator[Finding]:
    """`data_path` names something that the response's schema does not have.

    The call succeeds, but no result is found in it, so there is no citation and no card, and the agent may
    report an error. A path that stops above the results is reported too. A schema that lists no properties,
    or allows additional ones, is open, and nothing is concluded from it.
    """
    path, response = results_path(function), function.operation.response if function.operation else None
    if path.text and response and not re.search(r"json|\*", response[0]):
        related = (Related(response[1].head, "The response is described here."),)
        yield Finding(path.span, f"The response is {response[0]}, and a path needs JSON.", related=related)
    elif finding := at_wrong_level(function):
        yield finding
    else:
        yield from _not_found(function, path, function.output_schema or {}, "The response")


@rule("citation-field-not-in-result", Severity.WARNING, functions)
def citation_field_not_in_result(function: Function) -> Iterator[Finding]:
    """A citation's title, URL or other field names something that a result does not have.

    These paths start from each result that `data_path` selects, not from the whole response. Without its
    URL, a citation cannot be clicked.
    """
    paths = function.response_semantics["properties"].members.values()
    result = result_schema(function) if paths and not at_wrong_level(function) else {}
    for node in paths:
        yield from _not_found(function, node, result, f"A result at {results_path(function).text}")


def at_wrong_level(function: Function) -> Finding | None:
    """Blames `data_path` when it selects a plain value or a wrapper, which has no citation field."""
    path, result = results_path(function), result_schema(function)
    cited = [parse_path(node.text)[0] for node in function.response_semantics["properties"].members.values()]

    def found_in(schema: Schema) -> Iterator[bool]:
        return (not isinstance(follow(schema, steps), DeadEnd) for steps in cited)

    if not cited or any(found_in(result)):
        return None
    inside = {name: each_item(schema) for name, schema in fields(result).items()}
    if not inside:
        return Finding(path.span, f"{quoted(path.text)} selects plain values, which have no citation fields.")
    holders = [name for name, item in inside.items() if fields(item) and all(found_in(item))]
    if not holders or is_array(at_path(function.output_schema or {}, path.text)):
        return None
    deeper = f"{path.text}.{holders[0]}"
    edits = tuple(respell_value(path)(deeper))
    message = f"The citation fields are not in {quoted(path.text)}, but in {quoted(deeper)}."
    return Finding(path.span, message, fixes=(Fix(f"Change to {quoted(deeper)}", edits),) if edits else ())


def dead_end(function: Function, ends: list[tuple[Node, DeadEnd]], holder: str) -> Finding:
    """The finding for a path that the schema rules out, at the first of the strings that hold it."""
    node, end = ends[0]
    name, described = end.step.name, function.tool.node["outputSchema"] if function.tool else None
    if function.operation:
        described = function.operation.success[1]
    related = (Related(described.head, "The response is described here."),) if described else ()
    if name is None:
        return Finding(node.span, f"{holder} is not an array.", related=related)
    places = [place_of(string, name, each.step.start) for string, each in ends]
    span = places[0] or node.span
    if is_array(end.schema) or not fields(end.schema):
        kind = "an array" if is_array(end.schema) else "a plain value"
        return Finding(
            span, f"{holder} is described as {kind}, which has no {quoted(name)}.", related=related
        )
    message = f"{holder} has no {quoted(name)}."
    return unknown_name(
        span, message, name, fields(end.schema), respell_at(*places), related=related, sure=False
    )


def _not_found(function: Function, node: Node, schema: Schema, holder: str) -> Iterator[Finding]:
    steps = parse_path(node.text)[0] if is_known_text(node) else []
    if isinstance(end := follow(schema, steps), DeadEnd):
        before = [step.name for step in steps[: steps.index(end.step)] if step.name]
        yield dead_end(function, [(node, end)], quoted(before[-1]) if before else holder)


def _compiles(path: str) -> bool:
    if not path.startswith("$"):
        return False
    # Importing this takes as long as a third of a whole check, and only filters and slices need it.
    import jsonpath

    try:
        jsonpath.compile(path, strict=True)
    except (jsonpath.JSONPathError, RecursionError):
        return False
    return True
