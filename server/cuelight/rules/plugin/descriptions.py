"""The texts by which the orchestrator chooses functions and fills their arguments."""

from collections.abc import Iterator

from cuelight.project.model import Function
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import plugin_functions, plugin_manifests, select
from cuelight.rules.wording import key_of, lacks, listed, quoted, written_text
from cuelight.spec import limits
from cuelight.syntax.edits import add_member, replace_text
from cuelight.syntax.tree import Document


@rule("function-without-description", Severity.WARNING, plugin_functions)
def function_without_description(function: Function) -> Iterator[Finding]:
    """A function has no description.

    The schema allows that, but the service has rejected such packages, with a message that names the wrong
    file. The description is also what the function is matched on. The fix copies that of the operation or
    tool. In a plugin with no `functions`, the operations themselves need one.
    """
    declaration, name = function.declaration, quoted(function.name)
    own = declaration["description"]
    if not declaration:
        if not function.description.strip():
            yield Finding(
                function.name_node.span, f"{name} has no description, so only its name can be matched."
            )
    elif lacks(declaration, "description") or (isinstance(own.value, str) and not own.text.strip()):
        origin = function.description_node
        text = written_text(origin).strip()
        edit = replace_text(own, text) if own else add_member(declaration, "description", text)
        fixes = (Fix(f"Copy the description of the {'tool' if function.tool else 'operation'}", (edit,)),)
        message = f"{name} has no description. The service may reject the package for that."
        yield Finding((own or function.name_node).span, message, fixes=fixes if origin.text.strip() else ())


@rule("parameter-without-description", Severity.WARNING, plugin_functions)
def parameter_without_description(function: Function) -> Iterator[Finding]:
    """A parameter has no description, so the model has only its name to fill it by.

    Vague or absent descriptions are the usual cause of a function that is selected and never executed.
    Optional properties of a request body, which are often many, get one hint for the function instead.
    """
    schema = function.input_schema
    in_body = (
        {p.name for p in function.operation.parameters if p.location == "body"}
        if function.operation
        else set()
    )
    minor = []
    for name, parameter in schema["properties"].items():
        if str(parameter.get("description", "")).strip():
            continue
        node = function.parameter_nodes[name]
        if node["$ref"] and not parameter:
            continue  # A broken reference has its own finding.
        if name in in_body and name not in schema["required"]:
            minor.append(name)
        else:
            place = node["name"].span if node["in"] else key_of(node)
            related = (Related(function.name_node.span, "The function."),)
            yield Finding(place, f"The parameter {quoted(name)} has no description.", related=related)
    if minor:
        message = f"The request body has no description for {listed(minor)}."
        yield Finding(key_of(function.parameter_nodes[minor[0]]), message, severity=Severity.HINT)


@rule("long-plugin-text", Severity.WARNING, plugin_manifests)
def long_plugin_text(plugin: Document) -> Iterator[Finding]:
    """A plugin's text is so long that Copilot may ignore its end.

    The limits are 20 characters for `name_for_human`, 100 for `description_for_human`, 2,048 for
    `description_for_model` and 4,096 for any other string. They do not make the plugin invalid.
    """
    own_limits = {plugin.root[key]: limit for key, limit in limits.PLUGIN_TEXT_LENGTHS.items()}
    inline_apis = select(plugin.root, "runtimes.*.spec.api_description")
    for node in plugin.root.walk():
        if type(node.value) is str and not node.unresolved:
            length, limit = len(node.revealed), own_limits.get(node, limits.PLUGIN_TEXT_LENGTH)
            if length > limit and node not in inline_apis:
                name = node.key_span.text if node.key_span else "This text"
                yield Finding(
                    node.span,
                    f"{name} has {length:,} characters, and those after the first {limit:,} may be ignored.",
                )
