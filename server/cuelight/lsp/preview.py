"""Registers the preview's requests. The simulation is imported only when the first one arrives."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import TYPE_CHECKING

from cuelight.lsp.preview_client import handle
from cuelight.lsp.preview_messages import METHODS, Method
from cuelight.lsp.server import CuelightServer

if TYPE_CHECKING:
    from cuelight.lsp.preview_requests import Previews


def register(server: CuelightServer) -> None:
    @cache
    def previews() -> "Previews":
        from cuelight.lsp.preview_requests import Previews

        return Previews(server)

    def handler_for(method: Method) -> Callable[[object], Awaitable[object]]:
        async def handler(params: object) -> object:
            if not previews.cache_info().currsize:
                await server.load("cuelight.lsp.preview_requests")
            return await previews().serve(method, params)

        return handler

    for method in METHODS:
        if method.sender == "client":
            handle(server, method, handler_for(method))
