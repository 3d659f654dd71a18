"""An MCP runtime's own settings."""

import json
from collections.abc import Iterator

from cuelight.project.model import Action, Runtime, RuntimeKind
from cuelight.rules.finding import Finding, Fix, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import mcp_runtimes, plugin_actions
from cuelight.rules.wording import key_of, lacks
from cuelight.syntax.edits import add_member
from cuelight.syntax.source import Edit


@rule("mcp-api-key", Severity.ERROR, mcp_runtimes)
def mcp_api_key(runtime: Runtime) -> Iterator[Finding]:
    """An MCP runtime uses `ApiKeyPluginVault`, which Copilot supports only for OpenAPI."""
    kind = runtime.node["auth"]["type"]
    if kind.text == "ApiKeyPluginVault":
        yield Finding(kind.span, 'An MCP server cannot take an API key. Use "OAuthPluginVault" or "None".')


@rule("mcp-without-functions", Severity.WARNING, plugin_actions)
def mcp_without_functions(action: Action) -> Iterator[Finding]:
    """An MCP runtime has no entry in `run_for_functions`.

    The schema allows that, but the service has rejected such packages. List the pinned tools, or `"*"` when
    tools are discovered at run time. The fix does so.
    """
    for runtime in action.runtimes:
        listing = runtime.node["run_for_functions"]
        if runtime.kind is RuntimeKind.MCP and (
            listing.value == [] or lacks(runtime.node, "run_for_functions")
        ):
            names = [f.name for f in action.functions if f.name in runtime.offered] or ["*"]
            edit = (
                Edit(listing.span, json.dumps(names))
                if listing
                else add_member(runtime.node, "run_for_functions", names)
            )
            message = 'The service may reject an MCP runtime with nothing in "run_for_functions".'
            place = key_of(listing) if listing else runtime.node["type"].span
            yield Finding(place, message, fixes=(Fix("List its functions", (edit,)),))


@rule("discovery-with-names", Severity.WARNING, plugin_actions)
def discovery_with_names(action: Action) -> Iterator[Finding]:
    """An MCP runtime that discovers its tools lists names, in a plugin that declares no functions.

    For dynamic discovery, `functions` is empty and `run_for_functions` is `["*"]`. To offer only some tools,
    pin them with `mcp_tool_description` and declare each in `functions`.
    """
    for runtime in action.runtimes if not action.functions else ():
        listing = runtime.node["run_for_functions"]
        if runtime.discovers_tools and listing.items and not any("*" in entry.text for entry in listing):
            yield Finding(
                key_of(listing), 'These name no function. To discover tools at run time, list "*" alone.'
            )
