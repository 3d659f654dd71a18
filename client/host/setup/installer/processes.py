"""Running the installer's steps: one window at a time, in view, and never outliving the editor."""

import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from diagnosis import diagnose
from report import emit

_PROGRESS = re.compile(
    r"(Downloading|Collecting|Processing|Installing collected packages|Model \d+ of \d+)\b.*"
)
_stoppable: list[subprocess.Popen[str]] = []
_held_locks: list[int] = []
_cancelled = threading.Event()


def stop_when_input_closes() -> None:
    """The pipe closes on Cancel, and also when the window closes or crashes."""

    def watch() -> None:
        while os.read(0, 1024):
            pass
        _cancelled.set()
        for process in _stoppable:
            process.terminate()

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def exclusively(storage: Path) -> Iterator[None]:
    """The system frees this lock when its holder dies, so it is never stale."""
    with (storage / "install.lock").open("ab") as file:
        if not _try_lock(file.fileno()):
            emit(progress="Waiting for another window to finish installing")
            while not _try_lock(file.fileno()):
                if _cancelled.wait(0.2):
                    sys.exit(1)
        _held_locks.append(file.fileno())
        try:
            yield
        finally:
            _held_locks.pop()


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _command(python: Path, arguments: Sequence[str]) -> list[str]:
    # -I keeps the working folder and PYTHONPATH from supplying modules.
    return [str(python), "-I", "-u", "-X", "utf8", *arguments]


def answer(python: Path, *arguments: str) -> str | None:
    """What a quick command prints, or None if it fails."""
    try:
        command = _command(python, arguments)
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    except OSError:
        return None
    return done.stdout if done.returncode == 0 else None


def run_step(python: Path, *arguments: str, source: str = "its source", stoppable: bool = True) -> None:
    """Raises the Failure that the step's output points to."""
    recent: deque[str] = deque(maxlen=200)
    with subprocess.Popen(
        _command(python, arguments),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        # Should the installer be killed, its step keeps other windows out until it has ended too.
        pass_fds=() if sys.platform == "win32" else _held_locks,
    ) as process:
        _stoppable[:] = [process] if stoppable else []
        if stoppable and _cancelled.is_set():
            process.terminate()
        for line in filter(None, map(str.strip, process.stdout or ())):
            recent.append(line)
            emit(log=line)
            if _PROGRESS.match(line):
                emit(progress=re.split(r": (?=.*,)| \(from ", line)[0])
    if _cancelled.is_set():
        sys.exit(1)
    if process.returncode != 0:
        raise diagnose("\n".join(recent), source)
