"""Shows the progress of indexing knowledge, and lets the user cancel it."""

import asyncio
from pathlib import Path
from uuid import uuid4

from lsprotocol import types

from cuelight.knowledge.progress import Progress
from cuelight.lsp.server import CuelightServer


def register(server: CuelightServer) -> None:
    runs: dict[Path, asyncio.Queue[Progress]] = {}

    async def show(root: Path, reports: asyncio.Queue[Progress]) -> None:
        bar, token = server.work_done_progress, str(uuid4())
        await bar.create_async(token)
        bar.tokens[token].add_done_callback(lambda _: server.knowledge.cancel(root))
        bar.begin(
            token, types.WorkDoneProgressBegin(title="Indexing knowledge", cancellable=True, percentage=0)
        )
        while not (progress := await reports.get()).finished:
            percentage = 100 * progress.done // max(progress.total, 1)
            bar.report(token, types.WorkDoneProgressReport(message=progress.message, percentage=percentage))
        bar.end(token, types.WorkDoneProgressEnd())

    def take(progress: Progress) -> None:
        window = server.client_capabilities.window
        if not window or not window.work_done_progress:
            return
        if progress.root not in runs:
            runs[progress.root] = asyncio.Queue()
            server.spawn(show(progress.root, runs[progress.root]))
        (runs.pop(progress.root) if progress.finished else runs[progress.root]).put_nowait(progress)

    server.on_indexing = take
