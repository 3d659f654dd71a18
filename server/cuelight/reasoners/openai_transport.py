"""Any endpoint that speaks OpenAI's chat completions: OpenAI, Azure OpenAI, Ollama, llama.cpp."""

import asyncio
import importlib
import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final
from urllib.parse import parse_qsl, quote, urlsplit

from attrs import field, frozen

from cuelight.orchestrator.urls import is_loopback, is_web_address
from cuelight.orchestrator.wording import as_text, shortened, status_line
from cuelight.reasoners.transport import Completion, FailureKind, Message, Tool, ToolCall, TransportError
from cuelight.syntax.tree import Json

if TYPE_CHECKING:
    import httpx2

ANSWER_SECONDS: Final = 180
"""Long enough for a local model on a CPU to read an agent's instructions and tools."""

_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_PLAIN_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
    "x-stainless-raw-response",
}
_KINDS: dict[int, FailureKind] = {
    401: "unauthorized",
    403: "unauthorized",
    404: "not_found",
    429: "rate_limited",
}


@frozen
class OpenAiTransport:
    endpoint: str = field(repr=False)
    model: str
    key: str | None = field(default=None, repr=False)
    seconds: float = ANSWER_SECONDS

    def __attrs_post_init__(self) -> None:
        if not is_web_address(self.endpoint):
            raise ValueError("The model's endpoint must be a URL such as https://api.openai.com/v1.")
        if urlsplit(self.endpoint).username is not None:
            raise ValueError(
                "The model's endpoint must not hold a user name or a password. Give the key apart."
            )
        if not self.model.strip():
            raise ValueError("The endpoint needs the name of a model.")
        if self.key and not (self.key.isascii() and self.key.strip().isprintable()):
            raise ValueError("The model's key holds a character that cannot be sent in a header.")

    @property
    def label(self) -> str:
        return f"{self.model} at {self._host}"

    @property
    def base_url(self) -> str:
        """People paste a bare host, or the whole address of chat completions."""
        parts = urlsplit(self.endpoint)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        usual = "/openai/v1" if (parts.hostname or "").endswith(_AZURE_HOSTS) else "/v1"
        if re.search(r"api-version=\d", parts.query):
            usual = f"/openai/deployments/{quote(self.model, safe='')}"  # Azure's dated versions.
        return f"{parts.scheme}://{parts.netloc}{path or usual}"

    @property
    def _host(self) -> str:
        return urlsplit(self.endpoint).netloc

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        # The import takes most of a second, which the language server must not spend on its event loop.
        await asyncio.to_thread(importlib.import_module, "openai.resources.chat")
        import openai

        try:
            async with asyncio.timeout(self.seconds):
                body = await self._post(messages, tools)
        except (TimeoutError, openai.APITimeoutError):
            raise TransportError("timed_out", f"{self._host} did not answer in {self.seconds:g} s.") from None
        except openai.APIConnectionError as error:
            raise TransportError(
                "unreachable", self._said(f"{self._host} could not be reached", error.__cause__)
            ) from None
        except openai.APIStatusError as error:
            kind = "refused" if error.code == "content_filter" else _KINDS.get(error.status_code, "failed")
            detail = error.body.get("message") if isinstance(error.body, dict) else error.body
            wait = error.response.headers.get("retry-after", "")
            message = self._said(f"{self._host} answered {status_line(error.status_code)}", detail)
            raise TransportError(
                kind, message + f" It asks for a wait of {wait} s." * wait.isdecimal()
            ) from None
        try:
            return self._completion(json.loads(body)["choices"][0])
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise TransportError(
                "failed", f"The answer from {self._host} is not a chat completion."
            ) from None

    async def _post(self, messages: Sequence[Message], tools: Sequence[Tool]) -> str:
        import openai

        key = (self.key or "").strip()
        query = dict(parse_qsl(urlsplit(self.endpoint).query))
        credential = {"api-key": key} if "api-version" in query else {"Authorization": f"Bearer {key}"}

        async def own_headers_only(request: "httpx2.Request") -> None:
            # The package adds keys from the environment, whatever the endpoint, and describes the machine.
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers.update(credential if key else {})

        async with openai.AsyncOpenAI(
            api_key="set in the hook",
            base_url=self.base_url,
            default_query=query,
            max_retries=0,
            timeout=self.seconds,
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False,
                trust_env=not is_loopback(self.endpoint),
                event_hooks={"request": [own_headers_only]},
            ),
        ) as client:
            response = await client.chat.completions.with_raw_response.create(
                model=self.model,
                messages=[_message(message) for message in messages],
                tools=[_tool(tool) for tool in tools] or openai.omit,
            )
            return response.http_response.text

    def _completion(self, choice: Json) -> Completion:
        message, ending = choice["message"], choice.get("finish_reason")
        if message.get("refusal"):
            raise TransportError("refused", self._said("The model refused", message["refusal"]))
        if ending == "content_filter":
            raise TransportError("refused", f"The content filter of {self._host} stopped the answer.")
        calls = tuple(
            ToolCall(
                call.get("id") or f"call{index:05}",
                str(call["function"]["name"]),
                self._masked(as_text(call["function"].get("arguments"))),
            )
            for index, call in enumerate(message.get("tool_calls") or ())
        )
        return Completion(self._masked(_text(message.get("content"))), calls, cut_short=ending == "length")

    def _said(self, what: str, detail: object) -> str:
        text = shortened(" ".join(self._masked(str(detail or "")).split()), 300).rstrip(".")
        return f"{what}: {text}." if text else f"{what}."

    def _masked(self, text: str) -> str:
        """Servers quote a rejected key. Local ones are given a word such as "ollama", which is no secret."""
        key = (self.key or "").strip()
        return text.replace(key, "[key]") if len(key) >= 8 else text


def _text(content: Json) -> str:
    """Some servers send a list of parts, and some leave a model's thinking at the start of its answer."""
    if isinstance(content, list):
        content = "".join(as_text(part.get("text")) for part in content if part.get("type") == "text")
    return re.sub(r"(?s)^\s*<think>.*?</think>", "", as_text(content))


def _message(message: Message) -> Json:
    if message.role == "tool":
        return {"role": "tool", "content": message.text, "tool_call_id": message.tool_call_id}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": _replayable(call.arguments)},
        }
        for call in message.tool_calls
    ]
    return {"role": message.role, "content": message.text} | ({"tool_calls": calls} if calls else {})


def _replayable(arguments: str) -> str:
    """Some servers parse the history's arguments, and reject a request over the model's own broken JSON."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def _tool(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}
