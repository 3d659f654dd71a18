"""`cuelight card`."""

import argparse
import json
from pathlib import Path

from cuelight.cli.ask_options import input_name, read_input
from cuelight.cli.errors import CommandError
from cuelight.orchestrator.exports import plain
from cuelight.orchestrator.presentation import Paths
from cuelight.orchestrator.text import turn_text
from cuelight.preview.log_payloads import MAX_LOG_CHARACTERS, UnreadableLog
from cuelight.preview.real_logs import read_log
from cuelight.project.workspace import load_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a Copilot-debug-*.txt log or a raw payload; - reads standard input"
    )
    parser.add_argument(
        "--project", metavar="PATH", help="the agent's project, to link to and to check responses against"
    )
    parser.add_argument("--env", metavar="NAME", help="that project's environment (default: dev)")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="json prints one card a line"
    )


def run(args: argparse.Namespace) -> int:
    project = load_project(args.project, args.env) if args.project else None
    try:
        turns = read_log(read_input(args.file, MAX_LOG_CHARACTERS).decode(), project, Paths(Path.cwd()))
    except UnicodeDecodeError:
        raise CommandError(f"{input_name(args.file)} is not UTF-8 text. Save it as UTF-8.") from None
    except UnreadableLog as error:
        raise CommandError(f"{input_name(args.file)} cannot be shown as a card. {error}") from None
    if args.format == "json":
        print("\n".join(json.dumps(plain(turn)) for turn in turns))
    else:
        print("\n\n\n".join(map(turn_text, turns)))
    return 0
