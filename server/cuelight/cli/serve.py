"""`cuelight serve`."""

import argparse
import logging
import os
import sys

from cuelight.lsp.features import create_server
from cuelight.lsp.protocol import is_not_refusal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="accepted because editors pass it; it is the only way"
    )


def run(_: argparse.Namespace) -> int:
    protocol_output = sys.stdout.buffer
    # A stray print() would corrupt the protocol.
    sys.stdout = sys.stderr
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls.protocol.json_rpc").addFilter(is_not_refusal)
    # A keystroke passes between threads several times, and each pass may wait this long for background work.
    sys.setswitchinterval(0.001)
    create_server().start_io(sys.stdin.buffer, protocol_output)
    # Threads that wait on the model or on a server must not keep the process alive after the editor has gone.
    sys.stderr.flush()
    os._exit(0)
