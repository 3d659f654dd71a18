"""Functions and agents made from bare JSON schemas, through the real loader."""

from cuelight.project.workspace import load_project
from support import projects


def tool(name, description, properties, required=(), *, read_only=None):
    schema = {"type": "object", "properties": properties, "required": list(required)}
    hints = {} if read_only is None else {"annotations": {"readOnlyHint": read_only}}
    return {"name": name, "description": description, "inputSchema": schema} | hints


def project_with_tools(root, tools, files=None):
    """The standard project, with these as the pinned tools of an MCP server."""
    runtime = {
        "type": "RemoteMCPServer",
        "auth": {"type": "None"},
        "spec": {"url": "https://tools.example/mcp", "mcp_tool_description": {"tools": tools}},
        "run_for_functions": [entry["name"] for entry in tools],
    }
    functions = [{"name": entry["name"], "description": entry["description"]} for entry in tools]
    plugin = projects.plugin(functions=functions, runtimes=[runtime])
    return load_project(projects.write_project(root, {projects.PLUGIN: plugin} | (files or {})))
