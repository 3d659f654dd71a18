"""Where calls go, once placeholders are filled."""

import re
from collections.abc import Iterator
from typing import Final

from cuelight.project.model import Project
from cuelight.project.openapi import Operation
from cuelight.rules.finding import Finding, Related, Severity
from cuelight.rules.openapi.reach import used_parts
from cuelight.rules.registry import rule
from cuelight.rules.subjects import is_known_text, mcp_runtimes, projects, used_operations
from cuelight.rules.wording import key_of, quoted
from cuelight.syntax.placeholders import VARIABLE
from cuelight.syntax.tree import Absent, Node

_ABSOLUTE: Final = re.compile(
    r"(?P<scheme>https?)://(?:[^/@\s]*@)?(?P<host>\[[\w:.]+\]|[^\s/:?#<>\[]+)(?::[0-9]+)?(?:[/?#]\S*)?", re.I
)
_PRIVATE_HOST: Final = re.compile(
    r"(.*\.)?localhost|\[::1\]|0\.0\.0\.0|(127\.\d+|10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+", re.I
)
_SERVER_VARIABLE: Final = re.compile(r"(?<!\{)\{([^{}]+)\}")


@rule("invalid-server-url", Severity.ERROR, projects)
def invalid_server_url(project: Project) -> Iterator[Finding]:
    """A server's URL is missing, relative or malformed, so Copilot has nowhere to send the call.

    A packaged description has no origin to resolve a relative URL against. The server that counts is the
    first of the operation, else of its path, else of the whole description. MCP servers are checked too.
    """
    for node, url in _servers(project).items():
        if not node:
            yield Finding(node.span, "No server is declared, so Copilot does not know where to send calls.")
        elif not _ABSOLUTE.fullmatch(url) and "{" not in url:
            message = f"{quoted(node.text)} is not an absolute URL. A server needs https:// and a host."
            yield Finding(node.span, message, related=_definitions(project, node))


@rule("server-variable", Severity.ERROR, used_operations)
def server_variable(operation: Operation) -> Iterator[Finding]:
    """A server's URL holds an OpenAPI variable, such as `{region}`.

    With no default, the operation is unusable. With one this is a warning: it is valid OpenAPI, but the
    toolkit has been reported to fail on it. Write the URL out, or use a `${{VARIABLE}}`.
    """
    url, variables = operation.server["url"], operation.server["variables"]
    names = _SERVER_VARIABLE.findall(VARIABLE.sub("", url.text))
    if unfilled := [name for name in names if not variables[name]["default"]]:
        message = f"The server variable {quoted(unfilled[0])} has no default, so this URL cannot be called."
        yield Finding(url.span, message)
    elif names:
        message = f"The toolkit may fail on the server variable {quoted(names[0])}. Write the URL out."
        yield Finding(url.span, message, severity=Severity.WARNING)


@rule("insecure-server", Severity.WARNING, projects)
def insecure_server(project: Project) -> Iterator[Finding]:
    """A server is reached over plain `http://`.

    The toolkit allows it, but prompts' data and any credentials travel unencrypted, and the store refuses it.
    """
    for node, url in _servers(project).items():
        found = _ABSOLUTE.fullmatch(url)
        if found and found["scheme"].lower() == "http" and not _PRIVATE_HOST.fullmatch(found["host"]):
            yield Finding(
                node.span, "This server uses plain http. Use https.", related=_definitions(project, node)
            )


@rule("unreachable-server", Severity.WARNING, projects)
def unreachable_server(project: Project) -> Iterator[Finding]:
    """A server is on localhost or a private network, in an environment other than `local`.

    Copilot calls from Microsoft's cloud, so it needs a public address, such as a dev tunnel's.
    """
    name = project.environment.name
    for node, url in _servers(project).items() if name != "local" else ():
        found = _ABSOLUTE.fullmatch(url)
        if found and _PRIVATE_HOST.fullmatch(found["host"]):
            message = (
                "Copilot cannot reach a local or private address. "
                f'The "{name}" environment needs a public one.'
            )
            yield Finding(node.span, message, related=_definitions(project, node))


def _servers(project: Project) -> dict[Node, str]:
    """The place and URL of each server whose final form is known. The URL may be private: never show it."""
    urls = [runtime.node["spec"]["url"] for runtime in mcp_runtimes(project)]
    servers = {url: url.revealed for url in filter(is_known_text, urls)}
    for operation in (operation for part in used_parts(project) for operation in part.one_for_each_server):
        root, server = operation.root, operation.server
        node = root["host"] if root["swagger"] else server["url"]
        if not node:
            place = key_of(server or root["servers"] or root["openapi"] or root["swagger"])
            servers[Absent(place.source, place.start, place.end, None)] = ""
        elif not node.unresolved and not root["basePath"].unresolved:
            servers[node] = operation.server_url(revealed=True)
    return servers


def _definitions(project: Project, node: Node) -> tuple[Related, ...]:
    variables = (project.environment.lookup(name) for name in VARIABLE.findall(node.span.text))
    return tuple(Related(v.span, f"{v.name} is set here.") for v in variables if v and v.span)
