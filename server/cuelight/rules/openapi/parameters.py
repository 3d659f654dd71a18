import re
from collections.abc import Iterator

from cuelight.project.openapi import Operation
from cuelight.project.schemas import resolve
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import is_known_text, used_operations
from cuelight.rules.wording import key_of, opening_of, quoted, respell_value, unknown_name
from cuelight.syntax.tree import Node


@rule("path-parameter", Severity.ERROR, used_operations)
def path_parameter(operation: Operation) -> Iterator[Finding]:
    """A path has a `{name}` that no parameter fills, or a path parameter that the path lacks.

    The request would go to the wrong address. The fix renames the parameter.
    """
    if any(not resolve(operation.root, node)["in"].text for node in _written(operation)):
        return  # A parameter that cannot be read may be the one.
    in_path = re.findall(r"(?<!\{)\{([^{}]+)\}", operation.path)
    declared = [node["name"] for node in operation.parameter_nodes if node["in"].text == "path"]
    unfilled = [
        name
        for name in in_path
        if f"{{{name}}}" in operation.path.partition("?")[0] and all(name != node.text for node in declared)
    ]
    strays = [node for node in declared if node.text not in in_path]
    place = key_of(operation.root["paths"][operation.path])
    for node in strays:
        message = f"The path {operation.path} has no {{{node.text}}}."
        yield unknown_name(
            node.span,
            message,
            node.text,
            unfilled,
            respell_value(node),
            related=[Related(place, "The path.")],
        )
    for name in [] if strays else unfilled:
        elsewhere = next(
            (node["in"] for node in operation.parameter_nodes if node["name"].text == name), None
        )
        message = f"{quoted(operation.id)} has no path parameter {quoted(name)}, so its URL cannot be built."
        yield Finding(elsewhere.span if elsewhere else place, message)


@rule("invalid-parameter", Severity.ERROR, used_operations)
def invalid_parameter(operation: Operation) -> Iterator[Finding]:
    """An operation's parameter has no `name`, or does not say properly where it goes.

    In OpenAPI 3, `in` is `path`, `query`, `header` or `cookie`; a body is described by `requestBody`.
    """
    places = ["path", "query", "header", *(["body", "formData"] if operation.root["swagger"] else ["cookie"])]
    for node in (resolve(operation.root, written) for written in _written(operation)):
        place = node["in"]
        if node.is_object and not (node["name"] and place):
            yield Finding(opening_of(node), 'A parameter needs both "name" and "in".')
        elif is_known_text(place) and place.text not in places:
            message = f"A parameter cannot be in {quoted(place.text)}."
            yield unknown_name(place.span, message, place.text, places, respell_value(place))


def _written(operation: Operation) -> list[Node]:
    return [*operation.path_item["parameters"], *operation.node["parameters"]]
