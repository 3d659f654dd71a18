"""Picks the command. Only the chosen one is imported, which keeps `check` quick to start."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module

from cuelight import __version__
from cuelight.cli.errors import CommandError
from cuelight.project.workspace import ProjectError
from cuelight.syntax.printable import printable

COMMANDS = {
    "check": "find mistakes in every project at or under each path",
    "ask": "send one prompt to an agent and print its debug card",
    "chat": "hold a conversation with an agent",
    "test": "run a project's routing tests",
    "card": "show a log of the Agents Toolkit as a debug card",
    "serve": "run the language server on standard input and output",
}


def main() -> int:
    # Trees are large and hold no cycles. By default, collecting takes a third of the time to read one.
    gc.set_threshold(50_000)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = _parser(sys.argv[1:2]).parse_args()
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except (CommandError, ProjectError) as error:
        print(f"cuelight: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return status


def _parser(chosen: list[str]) -> argparse.ArgumentParser:
    description = "Check, preview and test Microsoft 365 Copilot declarative agents on your own machine."
    parser = argparse.ArgumentParser(prog="cuelight", description=description)
    parser.add_argument("--version", action="version", version=f"cuelight {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in chosen:
            module = import_module(f"cuelight.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
