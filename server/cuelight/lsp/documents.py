"""Keeps the workspace in step with the editor's buffers, folders and settings, and with the disk."""

from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve
from lsprotocol import types

from cuelight.lsp.diagnostics import Publisher
from cuelight.lsp.server import Buffer, CuelightServer, path_of
from cuelight.syntax.source import Source


def register(server: CuelightServer, publisher: Publisher) -> None:
    def set_buffer(path: Path, buffer: Buffer | None) -> None:
        if buffer:
            server.buffers[path] = buffer
        else:
            server.buffers.pop(path, None)
        server.analyse(partial(server.projects.set_buffer, path, buffer.source.text if buffer else None))
        publisher.edited(path)

    def take_folders() -> None:
        uris = [folder.uri for folder in server.workspace.folders.values()] or [
            server.workspace.root_uri or ""
        ]
        server.analyse(partial(server.projects.set_folders, list(filter(None, map(path_of, uris)))))

    def take_options(settings: Any) -> None:
        given = settings.get("cuelight", settings) if isinstance(settings, dict) else {}
        chosen = {name: given[name] is True for name in ("store", "trusted") if name in given}
        server.options = evolve(server.options, **chosen)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        take_options(params.initialization_options)
        take_folders()

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        publisher.check_everything()
        server.spawn(publisher.run())
        server.spawn(server.release_at_exit())
        workspace = server.client_capabilities.workspace
        if (
            workspace
            and workspace.did_change_watched_files
            and workspace.did_change_watched_files.dynamic_registration
        ):
            # A project's files may have any name, and a deleted folder is reported without its contents.
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if path := path_of(document.uri):
            set_buffer(path, Buffer(document.uri, document.version, Source(path, document.text)))
            server.announce_attention()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        path = path_of(params.text_document.uri)
        if path and (buffer := server.buffers.get(path)):
            source = buffer.source
            for change in params.content_changes:
                source = Source(path, _changed_text(source, change, server.encoding))
            set_buffer(path, Buffer(buffer.uri, params.text_document.version, source))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if path := path_of(params.text_document.uri):
            set_buffer(path, None)

    def disk_changed(uris: list[str]) -> None:
        async def take() -> None:
            if await server.analyse(
                partial(server.projects.files_changed, list(filter(None, map(path_of, uris))))
            ):
                publisher.check_everything()

        server.spawn(take())

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        disk_changed([params.text_document.uri])

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        disk_changed([change.uri for change in params.changes])

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
        take_folders()
        publisher.check_everything()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def settings_changed(params: types.DidChangeConfigurationParams) -> None:
        take_options(params.settings)
        publisher.check_everything()


def _changed_text(source: Source, change: types.TextDocumentContentChangeEvent, encoding: str) -> str:
    if not isinstance(change, types.TextDocumentContentChangePartial):
        return change.text
    start, end = (
        source.offset(at.line, at.character, encoding) for at in (change.range.start, change.range.end)
    )
    return source.text[:start] + change.text + source.text[end:]
