"""Talks to an MCP server over streamable HTTP. Imported only once there is one to talk to."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp_types import Implementation

from cuelight import __version__
from cuelight.orchestrator.card import Request
from cuelight.orchestrator.limits import MAX_RESPONSE_BYTES
from cuelight.runtimes.answers import Answered, NoAnswer
from cuelight.runtimes.http import CappedClient, answer_of, chain_of, explain, shown_headers, too_large
from cuelight.syntax.tree import Json

_MAX_PAGES = 50
_ENDING_SECONDS = 1
_SESSION_ID = "mcp-session-id"
_PROTOCOL_VERSION = "mcp-protocol-version"

# The package logs addresses and response bodies, which may hold secrets. The card has the same facts.
for _name in ("mcp", "client", "httpx2"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class _WatchedClient(CappedClient):
    """Keeps what the package hides behind its own errors: the status of the last POST, and the session."""

    last: httpx2.Response | None = None
    session_id = ""

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        response = await super().send(request, stream=stream, **options)
        if request.method == "POST":
            self.last = response
            self.session_id = self.session_id or response.headers.get(_SESSION_ID, "")
            if not response.is_success:
                await response.aread()
        return response


async def list_tools(request: Request, origin: str, afterwards: AsyncExitStack) -> Answered:
    """On success the body is `{"tools": [...]}`."""

    async def work(client: Client) -> Json:
        return {"tools": await _tools(client)}

    return await _session(request, origin, afterwards, work)


async def call_tool(
    request: Request, origin: str, afterwards: AsyncExitStack, on_tools: Callable[[list[Json]], None] | None
) -> Answered:
    """`on_tools` is told the server's tools first, in the same session."""
    params = request.body["params"]

    async def work(client: Client) -> Json:
        if on_tools:
            on_tools(await _tools(client))
        result = await client.call_tool(params["name"], params["arguments"])
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)

    return await _session(request, origin, afterwards, work)


async def _tools(client: Client) -> list[Json]:
    tools: list[Json] = []
    cursor = None
    for _ in range(_MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in page.tools]
        if not (cursor := page.next_cursor):
            break
    return tools


async def _session(
    request: Request, origin: str, afterwards: AsyncExitStack, work: Callable[[Client], Awaitable[Json]]
) -> Answered:
    """The session ends when `afterwards` closes, so that the call's deadline and latency leave that out."""
    http: _WatchedClient | None = None
    try:
        async with _WatchedClient(request.url, request.headers) as http:
            afterwards.push_async_callback(_end_session, request, http)
            transport = streamable_http_client(
                request.url,
                http_client=http,
                terminate_on_close=False,
                max_sse_event_size=2 * MAX_RESPONSE_BYTES,
            )
            identity = Implementation(name="cuelight", version=__version__)
            async with Client(transport, client_info=identity, validate_tool_results=False) as client:
                body = await work(client)
    except Exception as error:
        return _failure(error, http, origin)
    return Answered(200, shown_headers(http.last) if http.last else {}, body)


async def _end_session(request: Request, used: _WatchedClient) -> None:
    """A courtesy to the server, so the turn neither waits long for it nor hears how it went."""
    if not used.session_id or used.last is None:
        return
    headers = {_SESSION_ID: used.session_id}
    if version := used.last.request.headers.get(_PROTOCOL_VERSION):
        headers[_PROTOCOL_VERSION] = version
    with suppress(TimeoutError, NoAnswer, httpx2.HTTPError, OSError, ValueError):
        async with asyncio.timeout(_ENDING_SECONDS), CappedClient(request.url, request.headers) as http:
            await http.delete(request.url, headers=headers)


def _failure(error: Exception, http: _WatchedClient | None, origin: str) -> Answered:
    causes, last = list(chain_of(error)), http.last if http else None
    if http and http.too_large:
        raise too_large() from None
    if last is None or any(isinstance(cause, httpx2.TransportError) for cause in causes):
        raise explain(error, origin) from None
    if not last.is_success:
        return answer_of(last)
    refusal = next((cause for cause in causes if isinstance(cause, MCPError)), None)
    detail = f" It said: {refusal.message}" if refusal else ""
    message = f"{origin} did not complete the exchange as an MCP server over streamable HTTP should.{detail}"
    raise NoAnswer("mcp_error", "MCP error", message) from None
