"""Reads documents in a second process, where they neither slow the editor nor can hang it."""

import contextlib
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Mapping

from cuelight.knowledge.passages import Extract

MAX_SECONDS = 60.0


class ReaderProcess:
    """Starts at the first document, and again after one that ends it."""

    def __init__(self, private: Mapping[str, str], seconds: float = MAX_SECONDS) -> None:
        self._private = private
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, suffix: str, data: bytes, while_waiting: Callable[[], None] = lambda: None) -> Extract:
        """`while_waiting` may raise, after which this must be closed."""
        if self._process is None:
            self._process = subprocess.Popen(
                # Either flag keeps the working folder, which may be a stranger's, off the import path.
                [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", "cuelight.knowledge.readers"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert self._process.stdin and self._process.stdout
        failure, deadline = "stopped the process that was reading it", time.monotonic() + self._seconds
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((suffix, data, self._private), self._process.stdin)
            self._process.stdin.flush()
            while time.monotonic() < deadline:
                if isinstance(answer := pickle.load(self._process.stdout), Extract):
                    return answer
                while_waiting()
            failure = f"took more than {self._seconds:g} seconds to read"
        self.close()
        return Extract(failure=failure, may_pass=True)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()
