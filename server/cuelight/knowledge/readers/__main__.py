"""Reads the documents that its parent sends, until the parent goes away."""

import logging
import os
import pickle
import signal
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from cuelight.knowledge.readers.formats import read_document

_HEARTBEAT_SECONDS = 0.1


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    logging.disable()  # The libraries complain of every oddity in a file.
    warnings.simplefilter("ignore")
    reader = ThreadPoolExecutor(1)
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            job, done = reader.submit(read_document, *pickle.load(sys.stdin.buffer)), False
            while not done:
                # None is a heartbeat. It lets the parent give up, and writing it fails if the parent is dead.
                done = bool(wait([job], _HEARTBEAT_SECONDS).done)
                pickle.dump(job.result() if done else None, answers)
                answers.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
