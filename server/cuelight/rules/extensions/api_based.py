"""Message extensions that call an API instead of a bot."""

from collections.abc import Iterator

from cuelight.project.model import Action, Function
from cuelight.project.openapi import Operation
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import extension_actions, select
from cuelight.rules.wording import listed, quoted, respell_value, unknown_name


@rule("api-based-extension", Severity.INFO, extension_actions)
def api_based_extension(action: Action) -> Iterator[Finding]:
    """A message extension is API-based. It works in Teams, but Copilot runs only bot-based ones.

    To reach the same API from Copilot, make it a plugin of a declarative agent.
    """
    if (kind := action.node["composeExtensionType"]).text == "apiBased":
        yield Finding(
            kind.span, "Copilot does not run API-based message extensions. This one works only in Teams."
        )


@rule("unsupported-command", Severity.WARNING, extension_actions)
def unsupported_command(action: Action) -> Iterator[Finding]:
    """A command of an API-based message extension cannot call its operation.

    Such a command is a search. Its operation is a GET or a POST in OpenAPI 2.0 or 3.0, with a JSON body if
    any and no array in it. At most one parameter is required without a default, and that one is not a header
    or a cookie. The command's parameters have the operation's names.
    """
    if action.node["composeExtensionType"].text != "apiBased":
        return
    for kind in select(action.node, "commands.*.type"):
        if kind.text == "action":
            yield Finding(kind.span, "An API-based message extension can have only search commands.")
    for function in action.functions:
        if operation := function.operation:
            related = (Related(operation.node["operationId"].span, "The operation."),)
            if obstacle := _obstacle(operation):
                message = f"A command cannot call {quoted(function.name)}, because {obstacle}."
                yield Finding(function.name_node.span, message, related=related)
            else:
                yield from _mismatches(function, operation, related)


def _obstacle(operation: Operation) -> str:
    needed = [p for p in operation.parameters if p.required and "default" not in p.schema]
    if str(operation.root["openapi"].value).startswith("3.1"):
        return "its description is OpenAPI 3.1"
    if operation.method not in ("GET", "POST"):
        return f"it is a {operation.method}, and only GET and POST are supported"
    if operation.body and "json" not in operation.body[0]:
        return "its body is not JSON"
    if arrays := [p.name for p in operation.parameters if p.schema.get("type") == "array"]:
        return f"{quoted(arrays[0])} is an array"
    if len(needed) > 1:
        return f"it requires {listed(p.name for p in needed)}, and a search supplies one value"
    if needed and needed[0].location in ("header", "cookie"):
        return f"it requires the {needed[0].location} {quoted(needed[0].name)}"
    return ""


def _mismatches(function: Function, operation: Operation, related: tuple[Related, ...]) -> Iterator[Finding]:
    known = operation.input_schema["properties"]
    strays = [node["name"] for name, node in function.parameter_nodes.items() if name not in known]
    for node in strays:
        message = f"The operation has no parameter {quoted(node.text)}."
        yield unknown_name(node.span, message, node.text, known, respell_value(node), related=related)
    for name in [] if strays else operation.input_schema["required"]:
        if name not in function.parameter_nodes and "default" not in known[name]:
            message = f"The operation requires {quoted(name)}, which this command does not have."
            yield Finding(function.name_node.span, message, related=related)
