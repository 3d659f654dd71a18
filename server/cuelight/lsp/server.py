"""The state that the language server's features share."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import frozen
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from cuelight import __version__
from cuelight.ide.cursor import Cursor, cursor_at, sources
from cuelight.knowledge.progress import Progress
from cuelight.lsp.protocol import CuelightProtocol, plain_converter
from cuelight.project.files import absolute
from cuelight.project.model import Project
from cuelight.project.workspace import Workspace
from cuelight.syntax.source import Edit, Source, Span

if TYPE_CHECKING:
    from cuelight.knowledge.local import LocalKnowledge
    from cuelight.matching.matcher import Matcher

T = TypeVar("T")

logger = logging.getLogger(__name__)


@frozen
class Options:
    store: bool = False
    trusted: bool = False


@frozen
class Buffer:
    uri: str
    """As the editor spells it."""
    version: int
    source: Source


class CuelightServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__(
            "cuelight", __version__, protocol_cls=CuelightProtocol, converter_factory=plain_converter
        )
        self.projects = Workspace([])
        self.options = Options()
        self.buffers: dict[Path, Buffer] = {}
        self.last_prompts: dict[Path, str] = {}
        """By a project's entry file."""
        self.on_indexing: Callable[[Progress], None] = lambda progress: None
        self._snapshot_listeners: list[Callable[[Project], object]] = []
        self._attention_listeners: list[Callable[[], object]] = []
        self._loop: asyncio.AbstractEventLoop | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        # One thread, so that reading and checking see edits in the order that they arrived.
        self._analysis = ThreadPoolExecutor(1, "analysis")
        self._importer = ThreadPoolExecutor(1, "imports")

    @cached_property
    def matcher(self) -> "Matcher":
        from cuelight.matching.encoder import Encoder
        from cuelight.matching.matcher import Matcher

        return Matcher(Encoder(download=False))

    @cached_property
    def knowledge(self) -> "LocalKnowledge":
        from cuelight.knowledge.local import LocalKnowledge

        return LocalKnowledge(
            self.matcher, wait=False, on_progress=lambda it: self.soon(self.on_indexing, it)
        )

    def soon(self, listener: Callable[[T], object], news: T) -> None:
        """Hand something from another thread to the event loop, unless the server is ending."""
        if self._loop:
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(listener, news)

    async def release_at_exit(self) -> None:
        """The event loop cancels this as it closes, and then waits for threads that may wait on the model."""
        self._loop = asyncio.get_running_loop()
        try:
            await asyncio.Future()
        finally:
            if "knowledge" in vars(self):
                self.knowledge.close()
            if "matcher" in vars(self):
                self.matcher.encoder.close()
            self._analysis.shutdown(wait=False, cancel_futures=True)

    def analyse(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """Run off the event loop, after every edit that has arrived so far."""
        return asyncio.get_running_loop().run_in_executor(self._analysis, work)

    async def load(self, module: str) -> None:
        """Import a heavy module off the event loop. One thread does it, because two at once can deadlock."""
        await asyncio.get_running_loop().run_in_executor(self._importer, import_module, module)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and task.exception():
                logger.error("Background work failed", exc_info=task.exception())

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def project_for(self, uri: str) -> Project | None:
        path = path_of(uri)
        return await self.analyse(lambda: self.projects.project_for(path)) if path else None

    async def at_position(
        self, params: types.TextDocumentIdentifier, position: types.Position, answer: Callable[[Cursor], T]
    ) -> T | None:
        """The answer for a place in a file, or None when no project reads that file."""
        path, encoding = path_of(params.uri), self.encoding

        def work() -> T | None:
            for project in self.projects.projects_using(path) if path else ():
                if path and (source := sources(project).get(path)):
                    return answer(
                        cursor_at(project, source, source.offset(position.line, position.character, encoding))
                    )
            return None

        return await self.analyse(work)

    def on_snapshot(self, listener: Callable[[Project], object]) -> None:
        """Called on the event loop with each changed project, after its diagnostics are out."""
        self._snapshot_listeners.append(listener)

    def announce_snapshot(self, project: Project) -> None:
        for listener in self._snapshot_listeners:
            try:
                listener(project)
            except Exception:
                logger.exception("A feature failed on a changed project")

    def on_attention(self, listener: Callable[[], object]) -> None:
        """Called when the user turns to a project, by opening a file or by sending a prompt."""
        self._attention_listeners.append(listener)

    def announce_attention(self) -> None:
        for listener in self._attention_listeners:
            listener()

    def has_attention(self, project: Project) -> bool:
        return project.entry in self.last_prompts or any(
            path.is_relative_to(project.root) for path in self.buffers
        )

    def note_prompt(self, project: Project, prompt: str) -> None:
        """Remember a preview's last prompt, for hovers."""
        self.last_prompts[project.entry] = project.redact(prompt)
        self.announce_attention()

    @property
    def encoding(self) -> str:
        chosen = self.workspace.position_encoding
        return chosen.value if isinstance(chosen, types.PositionEncodingKind) else chosen or "utf-16"

    def uri(self, path: Path) -> str:
        buffer = self.buffers.get(path)
        return buffer.uri if buffer else from_fs_path(str(path)) or path.as_uri()

    def range(self, span: Span) -> types.Range:
        start, end = (
            types.Position(*span.source.position(at, self.encoding)) for at in (span.start, span.end)
        )
        return types.Range(start, end)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.path), self.range(span))

    def workspace_edit(self, edits: list[Edit] | tuple[Edit, ...]) -> types.WorkspaceEdit:
        by_file: dict[Path, list[types.TextEdit]] = {}
        for edit in edits:
            by_file.setdefault(edit.span.path, []).append(types.TextEdit(self.range(edit.span), edit.text))
        absent = [path for path in by_file if path not in self.buffers and not path.exists()]
        if not absent:
            return types.WorkspaceEdit(changes={self.uri(path): changes for path, changes in by_file.items()})
        creations = [
            types.CreateFile(self.uri(path), options=types.CreateFileOptions(ignore_if_exists=True))
            for path in absent
        ]
        changes = [
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(self.uri(path)), changes)
            for path, changes in by_file.items()
        ]
        return types.WorkspaceEdit(document_changes=[*creations, *changes])


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as an untitled document or one side of a diff."""
    path = to_fs_path(uri)
    return absolute(path) if path else None
