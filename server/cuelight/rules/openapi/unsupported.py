"""What Microsoft's known issues list as unsupported, in the operations that the agent uses."""

from collections.abc import Iterator

from cuelight.project.openapi import Operation
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.openapi.reach import UsedPart, used_parts
from cuelight.rules.registry import rule
from cuelight.rules.subjects import used_operations
from cuelight.rules.wording import key_of, listed, quoted
from cuelight.syntax.tree import Schema


@rule("polymorphic-schema", Severity.WARNING, used_parts)
def polymorphic_schema(part: UsedPart) -> Iterator[Finding]:
    """A schema that the agent uses has `oneOf`, `anyOf` or `allOf`.

    Microsoft lists all three as unsupported. Write the properties out in one schema. Operations that no
    function uses are left alone.
    """
    for node in part.walk[0]:
        for keyword in ("oneOf", "anyOf", "allOf"):
            if keyword in node.value and node[keyword].items:
                yield Finding(
                    key_of(node[keyword]), f'Copilot does not support "{keyword}". Write out a single schema.'
                )


@rule("nested-object", Severity.WARNING, used_operations)
def nested_object(operation: Operation) -> Iterator[Finding]:
    """A request body or a parameter holds an object within it.

    Microsoft lists nested objects in requests as unsupported, so Copilot may not fill them. Flatten the
    object into simple properties. Responses may be nested.
    """
    nested = [
        parameter
        for parameter in operation.parameters
        if not parameter.is_whole_body and _is_object(parameter.schema)
    ]
    if nested:
        node = nested[0].node
        which = listed(parameter.name for parameter in nested)
        which += " hold objects" if nested[1:] else " holds an object"
        message = f"{which}, and Copilot does not support nested objects in a request."
        related = (Related(operation.node["operationId"].span, f"The operation {quoted(operation.id)}."),)
        yield Finding(node["name"].span if node["in"] else key_of(node), message, related=related)


def _is_object(schema: Schema) -> bool:
    return (
        schema.get("type") == "object"
        or "properties" in schema
        or ("items" in schema and _is_object(schema["items"]))
    )
