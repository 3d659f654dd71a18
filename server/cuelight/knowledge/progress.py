"""How indexing tells of its progress, and learns that it should stop."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

_SECONDS_BETWEEN_REPORTS = 0.2


@frozen
class Progress:
    root: Path
    """The project's."""
    message: str
    done: int
    total: int
    finished: bool = False


class Cancelled(Exception):
    pass


class Run:
    """One pass of indexing over a project. A pass that ends within a moment reports nothing."""

    def __init__(self, root: Path, listener: Callable[[Progress], None] | None = None) -> None:
        self.cancelled = threading.Event()
        self.latest = Progress(root, "Listing documents", 0, 0)
        self._listener = listener
        self._reported = False
        self._due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def advance(self, message: str, done: int, total: int) -> None:
        """Raises Cancelled when it is time to stop."""
        if self.cancelled.is_set():
            raise Cancelled
        self.latest = Progress(self.latest.root, message, done, total)
        if self._listener and time.monotonic() >= self._due:
            self._reported, self._due = True, time.monotonic() + _SECONDS_BETWEEN_REPORTS
            self._listener(self.latest)

    def finish(self) -> None:
        if self._listener and self._reported:
            message = "Indexing was cancelled" if self.cancelled.is_set() else "Indexing has ended"
            self._listener(Progress(self.latest.root, message, self.latest.done, self.latest.total, True))
