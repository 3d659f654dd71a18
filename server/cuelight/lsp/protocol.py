"""Departures from pygls's defaults."""

import logging
from collections.abc import Generator
from typing import Any

from cattrs import Converter
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    lsp_method,
)


class Refusal(JsonRpcException):
    """A request that cannot be served. The editor shows the message."""

    def __init__(self, message: str) -> None:
        super().__init__(message, types.LSPErrorCodes.RequestFailed.value)


def is_not_refusal(record: logging.LogRecord) -> bool:
    """A log filter: pygls logs a traceback even for an error that is the intended answer."""
    return not (record.exc_info and isinstance(record.exc_info[1], Refusal))


class CuelightProtocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Generator[Any, Any, None]:
        """Leaves edits to our own line index. That of pygls also breaks lines at U+2028, and is slow."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None


def plain_converter() -> Converter:
    """Our own messages arrive as plain dicts. pygls would make named tuples, and rename keys like `$top`."""
    converter: Converter = converters.get_converter()
    for call in (JsonRPCRequestMessage, JsonRPCNotification):
        converter.register_structure_hook(call, lambda fields, kind: kind(**{"params": {}, **fields}))
    converter.register_structure_hook(JsonRPCResponseMessage, lambda fields, kind: kind(**fields))
    return converter
