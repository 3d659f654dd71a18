"""One live exchange under its deadline. The network code is imported only when there is one."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from importlib import import_module

from attrs import frozen

from cuelight.orchestrator.card import Request
from cuelight.orchestrator.limits import CALL_SECONDS
from cuelight.project.model import Function, RuntimeKind
from cuelight.runtimes.answers import Answered, NoAnswer
from cuelight.syntax.tree import Json


@frozen
class Sent:
    answer: Answered | NoAnswer
    latency_ms: float


async def send_call(
    function: Function, request: Request, origin: str, seconds: float, on_tools: Callable[[list[Json]], None]
) -> Sent:
    """`origin` is how messages may name the server. `on_tools` is told its tools where some are pinned."""
    if function.runtime and function.runtime.kind is RuntimeKind.MCP:
        await _load("mcp_client")
        from cuelight.runtimes.mcp_client import call_tool

        async with AsyncExitStack() as afterwards:
            calling = call_tool(request, origin, afterwards, on_tools if function.runtime.tools else None)
            return await _within(seconds, function.name, calling)
    await _load("http")
    from cuelight.runtimes.http import send

    parameters = function.operation.parameters if function.operation else ()
    files = [
        p.name for p in parameters if p.schema.get("format") == "binary" or p.schema.get("type") == "file"
    ]
    return await _within(seconds, function.name, send(request, origin, files))


async def send_listing(request: Request, origin: str, seconds: float) -> Sent:
    """Asks an MCP server for its tools."""
    await _load("mcp_client")
    from cuelight.runtimes.mcp_client import list_tools

    async with AsyncExitStack() as afterwards:
        return await _within(seconds, "The MCP server", list_tools(request, origin, afterwards))


def timed_out(name: str, seconds: float) -> NoAnswer:
    limit = f"{round(seconds, 1):g} s"
    message = (
        f"{name} did not finish answering within {limit}. Copilot gives a call {CALL_SECONDS} s in all, "
        "however steadily the bytes arrive. Return less, or answer at once and do the work afterwards."
    )
    return NoAnswer("timed_out", f"Timed out after {limit}", message, "timed_out")


async def _within(seconds: float, name: str, answering: Awaitable[Answered]) -> Sent:
    began = time.perf_counter()
    answer: Answered | NoAnswer
    try:
        async with asyncio.timeout(seconds):
            answer = await answering
    except TimeoutError:
        answer = timed_out(name, seconds)
    except NoAnswer as error:
        answer = error
    return Sent(answer, (time.perf_counter() - began) * 1000)


async def _load(module: str) -> None:
    """Off the event loop, and before the call's clock starts."""

    def load() -> None:
        import_module("cuelight.runtimes.http").tls_context()
        import_module(f"cuelight.runtimes.{module}")

    await asyncio.to_thread(load)
