"""Pinned tools, which are shaped like the answer to MCP's `tools/list`."""

from collections.abc import Iterator

from cuelight.project.actions import PINNED_TOOLS_KEYS
from cuelight.project.model import Action, Project
from cuelight.project.references import Role
from cuelight.rules.finding import Finding, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import mcp_runtimes, plugin_actions, projects
from cuelight.rules.wording import key_of, listed, opening_of, quoted, repeated
from cuelight.syntax.tree import Node


@rule("invalid-mcp-tools", Severity.ERROR, projects)
def invalid_mcp_tools(project: Project) -> Iterator[Finding]:
    """Pinned tools are not shaped like the answer to `tools/list`.

    They stand in an array named `tools`. MCP requires each to have a unique `name`, and an `inputSchema`
    whose `type` is `object`.
    """
    for document in project.with_role(Role.MCP_TOOLS):
        if not document.root["tools"].is_array:
            yield Finding(
                (document.root["tools"] or document.root).head,
                'A tools file must hold an array named "tools".',
            )
        yield from _faults(document.root["tools"])
    for runtime in mcp_runtimes(project):
        for key in PINNED_TOOLS_KEYS:
            tools = runtime.node["spec"][key]["tools"]
            if tools and not tools.is_array:
                yield Finding(tools.head, '"tools" must be an array.')
            yield from _faults(tools)


@rule("unused-tool", Severity.WARNING, plugin_actions)
def unused_tool(action: Action) -> Iterator[Finding]:
    """A pinned tool is not in the plugin's `functions`, so it is not offered to the model."""
    names = {function.name for function in action.functions}
    for runtime in action.runtimes:
        if any(function.runtime in (runtime, None) and not function.tool for function in action.functions):
            continue  # A function that names no tool is the likelier mistake.
        listing = {entry.text for entry in runtime.node["run_for_functions"]}
        if unused := [tool for tool in (runtime.tools or {}).values() if tool.name not in names | listing]:
            message = f"The plugin has no function for {listed(tool.name for tool in unused)}."
            yield Finding(unused[0].node["name"].span, message)


def _faults(tools: Node) -> Iterator[Finding]:
    yield from repeated((tool["name"] for tool in tools), "An earlier tool is named {} too.")
    for tool in tools:
        name, schema = tool["name"], tool["inputSchema"]
        if not name.text:
            yield Finding(opening_of(tool), 'This tool has no "name".')
        elif not schema:
            yield Finding(
                name.span, f'The tool {quoted(name.text)} has no "inputSchema", which MCP requires.'
            )
        elif schema["type"].text != "object":
            yield Finding(
                schema["type"].head if schema["type"] else key_of(schema),
                'An "inputSchema" must have "type": "object".',
            )
