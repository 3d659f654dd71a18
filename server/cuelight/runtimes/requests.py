"""The request that Copilot would send for a call, on each runtime that has one."""

from collections.abc import Mapping

from attrs import frozen

from cuelight import __version__
from cuelight.orchestrator.card import Request
from cuelight.orchestrator.headers import with_header
from cuelight.orchestrator.limits import RESPONSE_ITEMS
from cuelight.orchestrator.wording import as_text
from cuelight.project.model import Function, RuntimeKind
from cuelight.project.openapi import Operation
from cuelight.runtimes.answers import JSON_HEADERS
from cuelight.runtimes.styles import field_value, header_text, path_text, query_pairs
from cuelight.syntax.tree import Json

# OpenAPI ignores parameters named for the first three. The others would let a value reroute the request.
_RESERVED_HEADERS = ("accept", "content-type", "authorization", "host", "content-length", "transfer-encoding")


@frozen
class Sender:
    conversation_id: str
    request_id: str
    locale: str = "en-US"

    @property
    def headers(self) -> dict[str, str]:
        """The names that Copilot's developer mode shows. The user agent says who really calls."""
        trace_id = self.request_id.replace("-", "")
        return {
            "User-Agent": f"Mozilla/5.0 (compatible; Cuelight/{__version__}) Semantic-Kernel",
            "HostId": "officeweb|client=M365ChatClient",
            "X-Microsoft-AI-ConversationId": self.conversation_id,
            "X-Microsoft-AI-UserLocation": "",
            "X-Microsoft-AI-UserTimeZone": "UTC",
            "X-Microsoft-AI-UserLocale": self.locale,
            "X-RequestId": self.request_id,
            "Semantic-Kernel-Version": "1.0.0",
            "Accept-Encoding": "gzip, deflate",
            "traceparent": f"00-{trace_id}-{trace_id[16:]}-00",
        }


def build_request(function: Function, arguments: Mapping[str, Json], url: str, sender: Sender) -> Request:
    if function.operation:
        return _operation_request(function.operation, arguments, url, sender)
    headers = sender.headers | JSON_HEADERS
    if function.runtime and function.runtime.kind is RuntimeKind.BOT:
        return Request("POST", url, headers, _search_activity(function, arguments, url, sender))
    params = {"name": function.name, "arguments": dict(arguments)}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return Request("POST", url, headers | {"Accept": "application/json, text/event-stream"}, body)


def _operation_request(
    operation: Operation, arguments: Mapping[str, Json], url: str, sender: Sender
) -> Request:
    # A fragment is how a description lists one path twice. It is never sent.
    path, headers = operation.path.partition("#")[0], sender.headers
    query: list[str] = []
    cookies: list[str] = []
    fields = [parameter for parameter in operation.parameters if parameter.location == "body"]
    body: Json = {} if fields and not fields[0].is_whole_body else None
    for parameter in operation.parameters:
        name, value = parameter.name, arguments.get(parameter.name)
        if parameter.location == "body":
            if name in arguments:
                body = value if parameter.is_whole_body else body | {name: field_value(parameter, value)}
            continue
        if value is None:
            continue
        if parameter.node["content"]:
            value = as_text(value)
        if parameter.location == "path":
            path = path.replace(f"{{{name}}}", path_text(parameter, value))
        elif parameter.location == "query":
            query += query_pairs(parameter, value)
        elif parameter.location == "cookie":
            cookies += query_pairs(parameter, value)
        elif name.lower() not in _RESERVED_HEADERS:
            headers = with_header(headers, name, header_text(parameter, value))
    if cookies:
        headers["Cookie"] = "; ".join(cookies)
    if operation.body and body is not None:
        headers["Content-Type"] = "application/json" if "*" in operation.body[0] else operation.body[0]
    base, _, own_query = url.partition("?")
    # The slash keeps a path that lacks one from running on into the host's name.
    url = f"{base.rstrip('/')}/{path.removeprefix('/')}"
    if pairs := list(filter(None, [own_query, *query])):
        url += ("&" if "?" in url else "?") + "&".join(pairs)
    return Request(operation.method, url, headers, body)


def _search_activity(function: Function, arguments: Mapping[str, Json], url: str, sender: Sender) -> Json:
    """Every parameter is sent, empty or not, since bots commonly read them by position."""
    assert function.runtime
    names = [parameter["name"].text for parameter in function.declaration["parameters"]]
    return {
        "type": "invoke",
        "name": "composeExtension/query",
        "id": sender.request_id,
        "channelId": "m365extensions",
        "serviceUrl": url,
        "locale": sender.locale,
        "from": {"id": "cuelight-user", "name": "Cuelight"},
        "recipient": {"id": function.runtime.node["botId"].text},
        "conversation": {"id": sender.conversation_id, "conversationType": "personal"},
        "value": {
            "commandId": function.name,
            "parameters": [{"name": name, "value": as_text(arguments.get(name))} for name in names],
            "queryOptions": {"skip": 0, "count": RESPONSE_ITEMS},
        },
    }
