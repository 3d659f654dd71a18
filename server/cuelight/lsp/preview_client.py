"""Our own messages on the wire, and what the server asks of the editor."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar
from uuid import uuid4

from attrs import frozen
from cattrs import BaseValidationError, Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from cuelight.lsp import preview_messages as wire
from cuelight.lsp.protocol import Refusal
from cuelight.lsp.server import CuelightServer
from cuelight.orchestrator.exports import plain
from cuelight.orchestrator.json_values import parse_body
from cuelight.reasoners.transport import (
    Completion,
    FailureKind,
    Message,
    Tool,
    ToolCall,
    Transport,
    TransportError,
)
from cuelight.syntax.tree import Json

T = TypeVar("T")

_converter = Converter()
_FAILURES: dict[str, FailureKind] = {
    "NoPermissions": "unauthorized",
    "Blocked": "rate_limited",
    "NotFound": "not_found",
}


def to_wire(record: object) -> Json:
    # A model's tool schemas must keep their bounds as numbers.
    return plain(record) if isinstance(record, wire.LanguageModelParams) else _exact(plain(record))


def _exact(value: Json) -> Json:
    """Quotes each integer that JavaScript would round, such as a 64-bit id."""
    if isinstance(value, dict):
        return {key: _exact(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_exact(item) for item in value]
    return str(value) if isinstance(value, int) and abs(value) >= 2**53 else value


def from_wire(fields: Json, kind: type[T]) -> T:
    try:
        return _converter.structure(fields, kind)
    except (BaseValidationError, TypeError, ValueError):
        raise JsonRpcInvalidParams(f"This is not a valid {kind.__name__}.") from None


def handle(server: CuelightServer, method: wire.Method, handler: Callable[[Any], Awaitable[object]]) -> None:
    """Serves a request with a function from its params record to its result record."""

    @server.feature(method.name)
    async def serve(params: Json) -> Json:
        return to_wire(await handler(from_wire(params, method.params)))


def notify(server: CuelightServer, method: wire.Method, params: object) -> None:
    server.protocol.notify(method.name, to_wire(params))


async def request(server: CuelightServer, method: wire.Method, params: object, result: type[T]) -> T | None:
    """None when the editor has no answer. If the wait is cancelled, so is the request."""
    request_id = str(uuid4())
    try:
        answer = await server.protocol.send_request_async(method.name, to_wire(params), request_id)
    except asyncio.CancelledError:
        server.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(request_id))
        raise
    except JsonRpcException:
        return None
    return None if answer is None else from_wire(answer, result)


async def credential(server: CuelightServer, params: wire.CredentialParams) -> str | None:
    answer = await request(server, wire.CREDENTIAL, params, wire.CredentialResult)
    return answer.value if answer else None


async def chosen_transport(server: CuelightServer, settings: wire.ReasonerSettings) -> Transport | None:
    """None for the built-in reasoner."""
    if settings.kind != "endpoint":
        return EditorTransport(server, settings.model) if settings.kind == "editor" else None
    if not settings.endpoint or not settings.model:
        raise Refusal("Set the language model's endpoint and its model name in your user settings first.")
    from cuelight.reasoners.openai_transport import OpenAiTransport

    try:
        label = OpenAiTransport(settings.endpoint, settings.model, None).label
    except ValueError as error:
        raise Refusal(str(error)) from None
    prompt = f"The API key for {label}. Leave it empty if the endpoint needs none."
    key = await credential(server, wire.CredentialParams("", f"endpoint {settings.endpoint}", prompt))
    return OpenAiTransport(settings.endpoint, settings.model, key or None)


@frozen
class EditorTransport:
    """One of the editor's own language models (`vscode.lm`)."""

    server: CuelightServer
    model: str

    @property
    def label(self) -> str:
        return f"{self.model or 'the default model'} in the editor"

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        offered = tuple(wire.ModelTool(tool.name, tool.description, tool.parameters) for tool in tools)
        params = wire.LanguageModelParams(self.model, tuple(map(_editor_message, messages)), offered)
        answer = await request(self.server, wire.LANGUAGE_MODEL, params, wire.LanguageModelResult)
        if answer is None:
            raise TransportError("unreachable", "This editor offers no language model.")
        if answer.error or answer.error_code:
            failure = _FAILURES.get(answer.error_code, "failed")
            raise TransportError(
                failure, f"The editor's language model gave no answer: {answer.error or answer.error_code}"
            )
        calls = tuple(ToolCall(call.id, call.name, json.dumps(call.arguments)) for call in answer.tool_calls)
        return Completion(answer.text, calls)


def _editor_message(message: Message) -> wire.ModelMessage:
    calls = tuple(
        wire.ModelToolCall(call.id, call.name, _object(call.arguments)) for call in message.tool_calls
    )
    # The editor's models take no system message.
    role = "user" if message.role == "system" else message.role
    return wire.ModelMessage(role, message.text, calls, message.tool_call_id)


def _object(arguments: str) -> Json:
    """The editor wants an object even for a call whose arguments were malformed."""
    parsed = parse_body(arguments)
    return parsed if isinstance(parsed, dict) else {}
