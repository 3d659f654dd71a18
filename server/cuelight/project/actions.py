"""Builds actions and their functions from plugins, message extensions and worker agents."""

import json
from collections.abc import Iterable
from pathlib import Path

from cuelight.project.chain import Chain
from cuelight.project.model import Action, ActionKind, Function, McpTool, Runtime, RuntimeKind
from cuelight.project.openapi import Operation
from cuelight.project.references import Role
from cuelight.project.schemas import inline_schema
from cuelight.syntax.json_reader import read_json
from cuelight.syntax.source import Source
from cuelight.syntax.tree import Document, Json, Node, Schema

# The second is undocumented, but it is what the toolkit wrote for most projects in the wild.
PINNED_TOOLS_KEYS = ("mcp_tool_description", "x-mcp_tool_description")

_INPUT_TYPES: dict[str, Schema] = {
    "number": {"type": "number"},
    "toggle": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "format": "time"},
}


def plugin_action(chain: Chain, action_id: str, node: Node, plugin: Document | None) -> Action:
    root = plugin.root if plugin else node["file"][""]
    runtimes = tuple(_runtime(chain, entry) for entry in root["runtimes"] if entry.is_object)
    functions = []
    for declaration in root["functions"]:
        template = declaration["capabilities"]["response_semantics"]["static_template"]
        card_file = chain.follow(template["file"], Role.CARD)
        card = (
            card_file.root if card_file else template if template.is_object and not template["file"] else None
        )
        if name := declaration["name"].text:
            claiming = [runtime for runtime in runtimes if runtime.claims(name)]
            runtime = next((r for r in claiming if name in r.offered), next(iter(claiming), None))
            functions.append(_function(action_id, name, declaration, runtime, card))
    if not root["functions"].items:
        for runtime in runtimes:
            names = filter(runtime.claims, runtime.offered)
            functions += [_function(action_id, name, root["functions"][0], runtime, None) for name in names]
    description = _first_text(root["description_for_model"], root["description_for_human"])
    name = root["name_for_human"].text or action_id
    kind = ActionKind.PLUGIN
    return Action(
        action_id, kind, name, description.text, description, node, plugin, runtimes, _unique(functions)
    )


def tool_functions(action_id: str, runtime: Runtime, tools: list[dict[str, Json]]) -> tuple[Function, ...]:
    """Functions for the tools that an MCP server announced. Their place is the runtime's URL."""
    listing = read_json(Source(Path(), json.dumps(tools))).root
    url = runtime.node["spec"]["url"]
    for node in listing.walk():
        node.source, node.start, node.end, node.key_start = url.source, url.start, url.end, -1
    announced = _tools(listing)
    return tuple(_function(action_id, name, url[""], runtime, None, tool) for name, tool in announced.items())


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
    description = _first_text(app["description"]["full"], app["description"]["short"])
    name, kind = app["name"]["short"].text or action_id, ActionKind.MESSAGE_EXTENSION
    return Action(
        action_id, kind, name, description.text, description, node, None, (runtime,), _unique(functions)
    )


def worker_action(chain: Chain, node: Node) -> Action | None:
    """A worker is chosen by its name, description and starters, which only a worker in a file shows us."""
    document = chain.follow(node["file"], Role.WORKER)
    worker = document.root if document else node[""]
    name_node = _first_text(worker["name"], node["id"], node["file"])
    if not (name := name_node.text):
        return None
    starters = [starter["text"].text for starter in worker["conversation_starters"]]
    text = " ".join([worker["description"].text, *starters]).strip()
    runtime = Runtime(RuntimeKind.WORKER_AGENT, node)
    schema: Schema = {"type": "object", "properties": {}, "required": []}
    function = Function(name, name, text, name_node, worker["description"], node[""], schema, {}, runtime)
    return Action(
        name, ActionKind.WORKER_AGENT, name, text, worker["description"], node, None, (runtime,), (function,)
    )


def _runtime(chain: Chain, node: Node) -> Runtime:
    spec, kind = node["spec"], node["type"].text.lower()
    if kind == "openapi":
        inline = spec["api_description"]
        return Runtime(
            RuntimeKind.OPENAPI, node, chain.inline_api(inline) if inline.text else chain.api(spec["url"])
        )
    if kind == "remotemcpserver":
        pinned = next((spec[key] for key in PINNED_TOOLS_KEYS if spec[key]), None)
        if pinned is None:
            return Runtime(RuntimeKind.MCP, node, discovers_tools=True)
        file = chain.follow(pinned["file"], Role.MCP_TOOLS)
        holder = file.root if file else pinned
        listing = next((n for n in (holder["tools"], holder["result"]["tools"], holder) if n.is_array), None)
        return Runtime(RuntimeKind.MCP, node, tools=_tools(listing) if listing else None)
    return Runtime(RuntimeKind.OFFICE_ADDIN if kind == "localplugin" else RuntimeKind.UNKNOWN, node)


def _tools(listing: Node) -> dict[str, McpTool]:
    tools: dict[str, McpTool] = {}
    for tool in listing:
        if name := tool["name"].text:
            tools.setdefault(name, McpTool(name, tool))
    return tools


def _function(
    action_id: str,
    name: str,
    declaration: Node,
    runtime: Runtime | None,
    card: Node | None,
    announced: McpTool | None = None,
) -> Function:
    backing = announced or (runtime.offered.get(name) if runtime else None)
    operation = backing if isinstance(backing, Operation) else None
    tool = backing if isinstance(backing, McpTool) else None
    name_node, description = declaration["name"], declaration["description"]
    schema: Schema = {}
    places: dict[str, Node] = {}
    if operation:
        name_node = name_node or operation.node["operationId"]
        description = _first_text(description, operation.description_node, place=declaration)
        schema, places = operation.input_schema, {p.name: p.node for p in operation.parameters}
    elif tool:
        name_node = name_node or tool.node["name"]
        description = _first_text(description, tool.node["description"], place=declaration)
        schema = inline_schema(tool.node["inputSchema"], tool.node["inputSchema"])
        places = tool.node["inputSchema"]["properties"].members
    # Declared parameters are what the model sees. The runtime still knows their formats and choices.
    if (declared := declaration["parameters"])["properties"].members:
        own, known = inline_schema(declared, declared), schema.get("properties", {})
        properties = {key: known.get(key, {}) | member for key, member in own.get("properties", {}).items()}
        required = [
            *own.get("required", ()),
            *(key for key in schema.get("required", ()) if key in properties),
        ]
        schema, places = {"properties": properties, "required": required}, declared["properties"].members
    properties = schema.get("properties", {})
    required = [key for key in dict.fromkeys(schema.get("required", ())) if key in properties]
    schema = {"type": "object", "properties": properties, "required": required}
    places = {key: places.get(key, name_node) for key in properties}
    text = description.text
    return Function(
        name,
        action_id,
        text,
        name_node,
        description,
        declaration,
        schema,
        places,
        runtime,
        operation,
        tool,
        card,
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
    description = _first_text(command["semanticDescription"], command["description"], command["title"])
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
    if description := _first_text(node["semanticDescription"], node["description"]).text:
        schema["description"] = description
    if choices := [choice["value"].text for choice in node["choices"] if choice["value"].text]:
        schema["enum"] = choices
    return schema


def _first_text(*nodes: Node, place: Node | None = None) -> Node:
    """The first that holds text. Failing that the first, unless it has no `place` to be written in."""
    return next((node for node in nodes if node.text.strip()), nodes[0 if place is None or place else -1])


def _unique(functions: Iterable[Function]) -> tuple[Function, ...]:
    first: dict[str, Function] = {}
    for function in functions:
        first.setdefault(function.name, function)
    return tuple(first.values())
