"""Builds actions and their functions from plugins and worker agents."""

import json
from collections.abc import Iterable, Iterator, Mapping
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


def plugin_action(chain: Chain, action_id: str, node: Node, plugin: Document | None) -> Action:
    root = plugin.root if plugin else node["file"][""]
    runtimes = tuple(_runtime(chain, entry) for entry in root["runtimes"] if entry.is_object)
    card_files = chain.reading.once(("card files", root), lambda: _card_files(root))
    cards = {file: chain.follow(file, Role.CARD) for file in card_files}
    # Rules and matching remember their results by these objects, so an unchanged plugin keeps them.
    inputs = ("functions", action_id, root, runtimes, tuple(cards.values()))
    functions = chain.reading.once(
        inputs, lambda: first_of_each(_functions(action_id, root, runtimes, cards))
    )
    description = first_text(root["description_for_model"], root["description_for_human"])
    name, kind = root["name_for_human"].text or action_id, ActionKind.PLUGIN
    action = Action(action_id, kind, name, description.text, description, node, plugin, runtimes, functions)
    return chain.reading.once((*inputs, node), lambda: action)


def tool_functions(action_id: str, runtime: Runtime, tools: list[dict[str, Json]]) -> tuple[Function, ...]:
    """Functions for the tools that an MCP server announced. Their place is the runtime's URL."""
    listing = read_json(Source(Path(), json.dumps(tools))).root
    url = runtime.node["spec"]["url"]
    listing.relocate(url.span)
    announced = _tools(listing)
    return tuple(_function(action_id, name, url[""], runtime, None, tool) for name, tool in announced.items())


def worker_action(chain: Chain, node: Node) -> Action | None:
    """A worker is chosen by its name, description and starters, which only a worker in a file shows us."""
    document = chain.follow(node["file"], Role.WORKER)
    worker = document.root if document else node[""]
    name_node = first_text(worker["name"], node["id"], node["file"])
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
        api = chain.inline_api(inline) if inline.text else chain.api(spec["url"])
        return chain.reading.once((node, api), lambda: Runtime(RuntimeKind.OPENAPI, node, api))
    if kind == "remotemcpserver":
        pinned = next((spec[key] for key in PINNED_TOOLS_KEYS if spec[key]), None)
        file = chain.follow(pinned["file"], Role.MCP_TOOLS) if pinned else None
        return chain.reading.once((node, file), lambda: _mcp_runtime(node, file.root if file else pinned))
    other = RuntimeKind.OFFICE_ADDIN if kind == "localplugin" else RuntimeKind.UNKNOWN
    return chain.reading.once((node, other), lambda: Runtime(other, node))


def _mcp_runtime(node: Node, pinned: Node | None) -> Runtime:
    if pinned is None:
        return Runtime(RuntimeKind.MCP, node, discovers_tools=True)
    listing = next((n for n in (pinned["tools"], pinned["result"]["tools"], pinned) if n.is_array), None)
    return Runtime(RuntimeKind.MCP, node, tools=_tools(listing) if listing else None)


def _template(declaration: Node) -> Node:
    return declaration["capabilities"]["response_semantics"]["static_template"]


def _card_files(plugin: Node) -> list[Node]:
    return list(filter(None, (_template(declaration)["file"] for declaration in plugin["functions"])))


def _functions(
    action_id: str, plugin: Node, runtimes: tuple[Runtime, ...], cards: Mapping[Node, Document | None]
) -> Iterator[Function]:
    for declaration in plugin["functions"]:
        if name := declaration["name"].text:
            template = _template(declaration)
            card = template if template.is_object and not template["file"] else None
            if card_file := cards.get(template["file"]):
                card = card_file.root
            claiming = [runtime for runtime in runtimes if runtime.claims(name)]
            runtime = next((r for r in claiming if name in r.offered), next(iter(claiming), None))
            yield _function(action_id, name, declaration, runtime, card)
    if not plugin["functions"].items:
        for runtime in runtimes:
            for name in filter(runtime.claims, runtime.offered):
                yield _function(action_id, name, plugin["functions"][0], runtime, None)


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
        description = first_text(description, operation.description_node, place=declaration)
        schema, places = operation.input_schema, {p.name: p.node for p in operation.parameters}
    elif tool:
        name_node = name_node or tool.node["name"]
        description = first_text(description, tool.node["description"], place=declaration)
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


def first_text(*nodes: Node, place: Node | None = None) -> Node:
    """The first that holds text. Failing that the first, unless it has no `place` to be written in."""
    return next((node for node in nodes if node.text.strip()), nodes[0 if place is None or place else -1])


def first_of_each(functions: Iterable[Function]) -> tuple[Function, ...]:
    first: dict[str, Function] = {}
    for function in functions:
        first.setdefault(function.name, function)
    return tuple(first.values())
