"""An MCP runtime's own settings."""

import json
from collections.abc import Iterator

from cuelight.project.model import Action, Runtime, RuntimeKind
from cuelight.rules.finding import Finding, Fix, Related, Severity
from cuelight.rules.registry import rule
from cuelight.rules.subjects import mcp_runtimes, plugin_actions
from cuelight.rules.wording import key_of, lacks, quoted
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


@rule("unpinned-tools", Severity.WARNING, plugin_actions)
def unpinned_tools(action: Action) -> Iterator[Finding]:
    """An MCP runtime pins no tools, yet the plugin treats it as if it did.

    For discovery at run time, `functions` is empty and `run_for_functions` is `["*"]`; such tools cannot have
    card templates. To offer chosen tools, or cards, pin them with `mcp_tool_description`.
    """
    for runtime in (runtime for runtime in action.runtimes if runtime.discovers_tools):
        listing, spec = runtime.node["run_for_functions"], runtime.node["spec"]
        if any(key not in ("url", "enable_dynamic_discovery") for key in spec.members):
            continue  # It may be the pinned tools, misspelt.
        own = [function for function in action.functions if function.runtime is runtime]
        related = (Related(key_of(spec), 'This has no "mcp_tool_description".'),)
        if not action.functions and listing.items and not any("*" in entry.text for entry in listing):
            yield Finding(
                key_of(listing), 'These name no function. To discover tools at run time, list "*" alone.'
            )
        for function in own:
            if template := function.response_semantics["static_template"]:
                yield Finding(
                    key_of(template),
                    "A tool that is discovered at run time cannot have a card.",
                    related=related,
                )
        for function in [
            function for function in own if not function.card and not function.declaration["parameters"]
        ][:1]:
            message = (
                f"Nothing describes the inputs of {quoted(function.name)}. Pin the tool, "
                "or leave its function out."
            )
            yield Finding(function.name_node.span, message, related=related)
