"""Reads the documents that its parent sends, until the parent goes away."""

import faulthandler
import logging
import os
import pickle
import signal
import sys
import warnings

from cuelight.knowledge.readers.formats import read_document


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    logging.disable()  # The libraries complain of every oddity in a file.
    warnings.simplefilter("ignore")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    while True:
        try:
            suffix, data, seconds = pickle.load(sys.stdin.buffer)
        except (EOFError, pickle.UnpicklingError):
            return
        # This timer ends the process even inside a C library, and even when the parent is dead.
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        extract = read_document(suffix, data)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(extract, answers)
        answers.flush()


if __name__ == "__main__":
    main()
