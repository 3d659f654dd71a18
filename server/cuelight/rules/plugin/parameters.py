"""The `parameters` that a function declares."""

from collections.abc import Iterator
from typing import Final

from cuelight.project.model import Function
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import is_known_text, plugin_functions
from cuelight.rules.wording import key_of, listed, quoted, respell_key, respell_value, unknown_name
from cuelight.syntax.spelling import closest
from cuelight.syntax.tree import Node

_VALUE_TYPES: Final = {
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "array": (list,),
}


@rule("unknown-required-parameter", Severity.ERROR, plugin_functions)
def unknown_required_parameter(function: Function) -> Iterator[Finding]:
    """A function's `required` names a parameter that is not in its `properties`."""
    parameters = function.declaration["parameters"]
    declared = parameters["properties"]
    for name in filter(is_known_text, parameters["required"] if declared.is_object else ()):
        if name.text not in declared.members:
            message = f'{quoted(name.text)} is required, but it is not in "properties".'
            yield unknown_name(name.span, message, name.text, declared.members, respell_value(name))


@rule("parameter-type-conflict", Severity.ERROR, plugin_functions)
def parameter_type_conflict(function: Function) -> Iterator[Finding]:
    """A parameter has a property that its type does not allow.

    `items` is for arrays only and `enum` for strings only, and a `default` must be of the parameter's type.
    A default that is not among the `enum` values is a warning.
    """
    for parameter in function.declaration["parameters"]["properties"].members.values():
        yield from _conflicts(parameter)
        yield from _conflicts(parameter["items"])


@rule("parameter-mismatch", Severity.WARNING, plugin_functions)
def parameter_mismatch(function: Function) -> Iterator[Finding]:
    """A function's `parameters` disagree with those of its operation or pinned tool.

    The model fills what the function declares. An argument that the operation lacks goes nowhere, and one
    that the operation requires and the function leaves out is never sent. A function with no `parameters`
    takes those of the operation.
    """
    declared = function.declaration["parameters"]["properties"]
    if not declared.members:
        return
    if function.operation:
        known, origin = function.operation.input_schema, function.operation.node["operationId"]
        if any(parameter.is_whole_body for parameter in function.operation.parameters):
            return
    elif function.tool and function.tool.node["inputSchema"]["properties"].is_object:
        known, origin = function.tool.node["inputSchema"].plain(), function.tool.node["name"]
    else:
        return
    what = "operation" if function.operation else "tool"
    related = (Related(origin.span, f"The {what}."),)
    free = [name for name in known["properties"] if name not in declared.members]
    accounted_for = []
    for name, node in declared.members.items():
        if name not in known["properties"]:
            accounted_for += closest(name, free)
            message = f"The {what} has no parameter {quoted(name)}."
            yield unknown_name(
                key_of(node), message, name, free, respell_key(node), related=related, sure=False
            )
        elif isinstance(schema := known["properties"][name], dict) and _differ(
            node["type"].text, schema.get("type")
        ):
            message = (
                f'The {what} takes {quoted(name)} as "{schema["type"]}", not as {quoted(node["type"].text)}.'
            )
            yield Finding(node["type"].span, message, related=related)
    required = known["required"] if isinstance(known.get("required"), list) else []
    if missing := [name for name in free if name in required and name not in accounted_for]:
        message = f"The {what} requires {listed(missing)}, which this function does not declare."
        yield Finding(key_of(declared), message, related=related)


def _conflicts(parameter: Node) -> Iterator[Finding]:
    kind, default = parameter["type"].text, parameter["default"]
    if kind not in _VALUE_TYPES:
        return
    for key, only_for in (("items", "array"), ("enum", "string")):
        if parameter[key] and kind != only_for:
            yield Finding(
                key_of(parameter[key]), f'"{key}" is only for the type "{only_for}", and this is "{kind}".'
            )
    if default.value is None or default.is_object or default.unresolved:
        return
    choices = [choice.text for choice in parameter["enum"]]
    if type(default.value) not in _VALUE_TYPES[kind]:
        yield Finding(default.head, f'This default is not of the parameter\'s type, "{kind}".')
    elif kind == "string" and choices and default.text not in choices:
        message = f'The default {quoted(default.text)} is not in "enum".'
        yield unknown_name(
            default.span, message, default.text, choices, respell_value(default), severity=Severity.WARNING
        )


def _differ(declared: str, taken: object) -> bool:
    """A string can carry any other plain value, and the two kinds of number mix."""
    if declared not in _VALUE_TYPES or not isinstance(taken, str) or taken not in _VALUE_TYPES:
        return False
    both = {declared, taken}
    return len(both) == 2 and ("array" in both or ("boolean" in both and "string" not in both))
