"""Sends a request. Imported only once live calls are on."""

import socket
import ssl
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlencode

import httpx2

from cuelight.orchestrator.card import Request
from cuelight.orchestrator.curl import body_text, form_fields
from cuelight.orchestrator.headers import FORM, MULTIPART, media_type
from cuelight.orchestrator.json_values import parse_body, well_formed
from cuelight.orchestrator.limits import MAX_RESPONSE_BYTES
from cuelight.orchestrator.urls import is_loopback
from cuelight.orchestrator.wording import counted
from cuelight.runtimes.answers import Answered, NoAnswer
from cuelight.syntax.tree import Json

_SECRET_HEADERS = ("set-cookie", "authorization", "proxy-authorization")

tls_context = cache(httpx2.create_ssl_context)


class CappedClient(httpx2.AsyncClient):
    """Follows no redirect, and stops reading at the size limit. The caller sets the deadline."""

    def __init__(self, url: str, headers: dict[str, str] | None = None) -> None:
        # A proxy cannot reach this machine's own servers.
        super().__init__(
            headers=headers,
            timeout=None,
            verify=tls_context(),
            trust_env=not is_loopback(url),
        )
        self.too_large = False

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        options["follow_redirects"] = False
        received = await super().send(request, stream=True, **options)
        # The cap counts decoded bytes, so the copy must not be decoded a second time.
        headers = [(k, v) for k, v in received.headers.raw if k.lower() != b"content-encoding"]
        body = _CappedBody(received, self)
        response = httpx2.Response(received.status_code, headers=headers, stream=body, request=request)
        if not stream:
            try:
                await response.aread()
            finally:
                await body.aclose()
        return response


class _CappedBody(httpx2.AsyncByteStream):
    def __init__(self, response: httpx2.Response, client: CappedClient) -> None:
        self._response = response
        self._client = client

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._response.aiter_bytes():
            size += len(chunk)
            if size > MAX_RESPONSE_BYTES:
                self._client.too_large = True
                raise too_large()
            yield chunk

    async def aclose(self) -> None:
        await self._response.aclose()


def too_large() -> NoAnswer:
    message = (
        f"The response is larger than {MAX_RESPONSE_BYTES // 1_000_000} MB, which is past Cuelight's limit "
        "and far past what Copilot reads. Return fewer results, or fewer fields."
    )
    return NoAnswer("response_too_large", "Response too large", message)


async def send(request: Request, origin: str, file_fields: Collection[str]) -> Answered:
    """`origin` is how messages may name the server."""
    try:
        async with CappedClient(request.url) as client:
            response = await client.send(_encoded(client, request, file_fields))
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OSError) as error:
        raise explain(error, origin) from None
    return answer_of(response)


def answer_of(response: httpx2.Response) -> Answered:
    return Answered(response.status_code, shown_headers(response), _body(response))


def _body(response: httpx2.Response) -> Json:
    """Other bytes are not shown: they would be noise, and a secret among them could not be masked."""
    with suppress(LookupError, UnicodeError):  # The charset may name a codec that is not for text.
        text = response.content.decode(response.encoding or "utf-8", errors="replace")
        if "\0" not in text:
            return parse_body(well_formed(text))
    return f"<{counted(len(response.content), 'byte')}, not text in the declared charset>"


def shown_headers(response: httpx2.Response) -> dict[str, str]:
    headers = response.headers
    names = dict.fromkeys(name.decode("latin-1") for name, _ in headers.raw)
    return {name: "<hidden>" if name.lower() in _SECRET_HEADERS else headers[name] for name in names}


def explain(error: BaseException, origin: str) -> NoAnswer:
    """In our own words: the libraries' messages can quote a header or an address that is secret."""
    causes = list(chain_of(error))
    if known := next((cause for cause in causes if isinstance(cause, NoAnswer)), None):
        return known
    if tls := next((cause for cause in causes if isinstance(cause, ssl.SSLError)), None):
        detail = getattr(tls, "verify_message", None) or (getattr(tls, "reason", None) or "no reason given")
        message = (
            f"The TLS connection to {origin} failed: {detail.lower().replace('_', ' ').rstrip('.')}. "
            "Copilot needs https with TLS 1.2 or later and a certificate from a public authority."
        )
        return NoAnswer("tls_failure", "TLS failure", message)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(socket.gaierror):
        message = f"The host name of {origin} could not be resolved. Check its spelling, or start the tunnel."
    elif caused_by(httpx2.ProxyError):
        message = f"The proxy would not connect to {origin}."
    elif caused_by(httpx2.ConnectError):
        message = f"Nothing accepts connections at {origin}. Start the server, or correct the address."
    elif caused_by(httpx2.InvalidURL, httpx2.UnsupportedProtocol):
        return NoAnswer("invalid_host", "Invalid address", f"{origin} and its path do not make a valid URL.")
    elif caused_by(httpx2.LocalProtocolError, UnicodeError):
        message = "The request was not sent: a header, the host or the credential has a forbidden character."
        return NoAnswer("invalid_request", "Invalid request", message)
    elif caused_by(httpx2.DecodingError):
        message = f"The response from {origin} is not compressed as its Content-Encoding says."
        return NoAnswer("broken_response", "Broken response", message)
    else:
        message = (
            f"{origin} closed the connection, or answered with something other than a whole HTTP response."
        )
        return NoAnswer("broken_response", "Broken response", message)
    return NoAnswer("unreachable_host", "Unreachable", message)


def chain_of(error: BaseException | None) -> Iterator[BaseException]:
    """An exception, its causes, and the members of any group among them."""
    pending, seen = [error], set()
    while pending:
        if (current := pending.pop()) is not None and id(current) not in seen:
            seen.add(id(current))
            yield current
            pending.append(current.__cause__ or current.__context__)
            pending += current.exceptions if isinstance(current, BaseExceptionGroup) else ()


def _encoded(client: httpx2.AsyncClient, request: Request, file_fields: Collection[str]) -> httpx2.Request:
    kind, body, headers = media_type(request.headers), request.body, request.headers
    if kind == MULTIPART and isinstance(body, dict):
        parts = [
            (name, (name if name in file_fields else None, text.encode())) for name, text in form_fields(body)
        ]
        headers = {name: value for name, value in headers.items() if name != "Content-Type"}
        return client.build_request(request.method, request.url, headers=headers, files=parts)
    is_form = kind == FORM and isinstance(body, dict)
    content = urlencode(form_fields(body)) if is_form else None if body is None else body_text(request)
    return client.build_request(request.method, request.url, headers=headers, content=content)
