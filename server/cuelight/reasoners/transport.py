"""The little that the tool-calling loop needs of a language model, wherever that runs."""

from collections.abc import Sequence
from typing import Literal, Protocol

from attrs import frozen

from cuelight.syntax.tree import Schema

FailureKind = Literal[
    "unreachable", "timed_out", "unauthorized", "not_found", "rate_limited", "refused", "failed"
]


@frozen
class Tool:
    name: str
    description: str
    parameters: Schema


@frozen
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON text, as the model wrote it. It may be malformed."""


@frozen
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    """What an assistant message called."""
    tool_call_id: str = ""
    """The call that a tool message answers."""


@frozen
class Completion:
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    cut_short: bool = False
    """The model reached its output limit."""


class TransportError(Exception):
    """The model gave no answer. The message is a sentence for the user, and holds no key."""

    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(message)
        self.kind: FailureKind = kind


class Transport(Protocol):
    @property
    def label(self) -> str:
        """Names the model and where it runs, such as "gpt-4.1 at api.openai.com"."""

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        """One round trip; without tools, a plain completion. Raises `TransportError`."""
