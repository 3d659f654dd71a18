"""The server's end of the pipes to one worker process."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from cuelight.matching.messages import Answer, Loaded, Loading


class WorkerDied(Exception):
    pass


class WorkerProcess:
    """Runs methods of `worker.service.Service`, one at a time."""

    def __init__(self, *, online: bool = False) -> None:
        environment = {
            "OPENBLAS_NUM_THREADS": "1",  # NumPy's idle threads would spin against torch's.
            "GOMP_SPINCOUNT": "10000",  # And torch's against the editor, on a busy machine.
            "TOKENIZERS_PARALLELISM": "false",
            "TRANSFORMERS_VERBOSITY": "error",
            **os.environ,
            "HF_HUB_DISABLE_TELEMETRY": "1",
            **({} if online else {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}),
        }
        self._process = subprocess.Popen(
            # Either flag keeps the working folder, which may be a stranger's project, off the import path.
            [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", "cuelight.matching.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._messages: queue.SimpleQueue[Answer | Loading | Loaded | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, name="model worker", daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def call(self, method: str, *arguments: object, on_event: Callable[[Loading | Loaded], None]) -> Any:
        assert self._process.stdin
        try:
            pickle.dump((method, arguments), self._process.stdin)
            self._process.stdin.flush()
        except (OSError, ValueError) as error:
            raise WorkerDied from error
        while not isinstance(message := self._messages.get(), Answer):
            if message is None:
                raise WorkerDied
            on_event(message)
        if message.error:
            raise message.error
        return message.value

    def stop(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _read(self) -> None:
        assert self._process.stdout
        try:
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), self._process.stdout as pipe:
                while True:
                    if (message := pickle.load(pipe)) is not None:  # None is a heartbeat.
                        self._messages.put(message)
        finally:
            self._messages.put(None)
