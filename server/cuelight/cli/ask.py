"""`cuelight ask`."""

import argparse
import json

from cuelight.cli.ask_batch import run_batch
from cuelight.cli.ask_options import add_conversation_arguments
from cuelight.cli.ask_session import open_session
from cuelight.cli.errors import CommandError
from cuelight.orchestrator.exports import plain
from cuelight.orchestrator.text import turn_text, why_text
from cuelight.project.workspace import load_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] PATH PROMPT\n       %(prog)s [options] --batch FILE"
    for name, summary in (("path", "the project's folder, or one of its files"), ("prompt", "what to say")):
        # With nargs="?" instead, Python 3.11 refuses an option that stands between the two.
        parser.add_argument(name, metavar=name.upper(), help=summary).required = False
    parser.add_argument(
        "--batch",
        metavar="FILE",
        help='run JSON Lines of {"agent": PATH, "prompt": TEXT}, always mocked; - reads standard input',
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument(
        "--why",
        metavar="FUNCTION",
        action="append",
        default=[],
        help="say why a function was or was not selected",
    )
    add_conversation_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.batch is not None and args.path is None:
        return run_batch(args)
    if args.batch is not None or args.prompt is None:
        raise CommandError("ask takes PATH and PROMPT, or else --batch FILE.")
    project = load_project(args.path, args.env)
    with open_session(args) as session:
        conversation = session.conversation(args, project)
        turn = session.runner.run(conversation.ask(project, args.prompt))
        answers = [
            session.runner.run(conversation.why(project, turn.metadata.request_id, turn.prompt, "", name))
            for name in args.why
        ]
        if args.format == "json":
            print(json.dumps(plain(turn) | ({"why": plain(tuple(answers))} if answers else {}), indent=2))
        else:
            print("\n\n".join([turn_text(turn), *map(why_text, answers)]))
    return 0
