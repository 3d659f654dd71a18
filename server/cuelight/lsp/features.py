"""Puts the language server together."""

from cuelight.lsp import advisor, documents, editing, evals, indexing, preview, projects
from cuelight.lsp.diagnostics import Publisher
from cuelight.lsp.server import CuelightServer


def create_server() -> CuelightServer:
    server = CuelightServer()
    publisher = Publisher(server)
    documents.register(server, publisher)
    projects.register(server, publisher)
    indexing.register(server)
    preview.register(server)
    editing.register(server, publisher, advisor.register(server, publisher))
    evals.register(server)
    return server
