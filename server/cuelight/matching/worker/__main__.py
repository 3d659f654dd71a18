"""Answers the server's requests until the server goes away."""

import os
import pickle
import signal
import sys
import threading
import time
from typing import NoReturn

# On Windows, importing NumPy can hang while another thread reads a piped stdin (NumPy issue 24290).
# So one thread does both the reading and the importing.
from cuelight.matching.download import first_line
from cuelight.matching.messages import Answer, ModelUnavailable, UnknownCollection
from cuelight.matching.worker.service import Service

HEARTBEAT_SECONDS = 0.5


def main() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Libraries print.
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            try:
                pickle.dump(message, pipe)
                pipe.flush()
            except OSError:
                os._exit(0)

    def beat() -> None:
        """A write fails once the parent is dead, on every system, even in the middle of a long job."""
        while True:
            time.sleep(HEARTBEAT_SECONDS)
            send(None)

    threading.Thread(target=beat, daemon=True).start()
    service = Service(send)
    while True:
        try:
            method, arguments = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)
        try:
            send(Answer(getattr(service, method)(*arguments)))
        except (ModelUnavailable, UnknownCollection) as error:
            send(Answer(error=error))
        except Exception as error:  # A library's own exception would make the server import the library.
            send(Answer(error=ModelUnavailable(f"The model failed: {first_line(error)}")))


if __name__ == "__main__":
    main()
