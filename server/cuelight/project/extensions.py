"""Reads a message extension as an action whose functions are its search commands."""

from cuelight.project.actions import first_of_each, first_text
from cuelight.project.chain import Chain
from cuelight.project.model import Action, ActionKind, Function, Runtime, RuntimeKind
from cuelight.project.references import Role
from cuelight.syntax.tree import Document, Node, Schema

_INPUT_TYPES: dict[str, Schema] = {
    "number": {"type": "number"},
    "toggle": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "format": "time"},
}


def message_extension_action(chain: Chain, manifest: Document, node: Node) -> Action:
    if node["composeExtensionType"].text == "apiBased":
        runtime = Runtime(RuntimeKind.OPENAPI, node, chain.api(node["apiSpecificationFile"], chain.package))
    else:
        runtime = Runtime(RuntimeKind.BOT, node)
    action_id, functions = "composeExtension", []
    for command in node["commands"]:
        template = chain.follow(
            command["apiResponseRenderingTemplateFile"], Role.RENDERING_TEMPLATE, chain.package
        )
        if command["id"].text and command["type"].text != "action":
            functions.append(_command(action_id, command, runtime, template.root if template else None))
    app = manifest.root
    description = first_text(app["description"]["full"], app["description"]["short"])
    name, kind = app["name"]["short"].text or action_id, ActionKind.MESSAGE_EXTENSION
    return Action(
        action_id, kind, name, description.text, description, node, None, (runtime,), first_of_each(functions)
    )


def _command(action_id: str, command: Node, runtime: Runtime, template: Node | None) -> Function:
    name = command["id"].text
    operation = runtime.api.operations.get(name) if runtime.api else None
    known = operation.input_schema if operation else {"properties": {}, "required": []}
    places = {
        parameter["name"].text: parameter for parameter in command["parameters"] if parameter["name"].text
    }
    properties = {
        key: _command_parameter(node, known["properties"].get(key, {})) for key, node in places.items()
    }
    required = [
        key for key, node in places.items() if node["isRequired"].value is True or key in known["required"]
    ]
    schema = {"type": "object", "properties": properties, "required": required}
    description = first_text(command["semanticDescription"], command["description"], command["title"])
    text = description.text
    return Function(
        name,
        action_id,
        text,
        command["id"],
        description,
        command,
        schema,
        places,
        runtime,
        operation,
        None,
        template,
    )


def _command_parameter(node: Node, from_operation: Schema) -> Schema:
    schema = _INPUT_TYPES.get(node["inputType"].text, {"type": "string"}) | from_operation
    schema["title"] = node["title"].text
    if description := first_text(node["semanticDescription"], node["description"]).text:
        schema["description"] = description
    if choices := [choice["value"].text for choice in node["choices"] if choice["value"].text]:
        schema["enum"] = choices
    return schema
