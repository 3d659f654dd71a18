"""`cuelight chat`."""

import argparse
import re
import sys
from contextlib import suppress
from importlib import import_module

from cuelight.cli.ask_options import add_conversation_arguments
from cuelight.cli.ask_session import note, open_session
from cuelight.orchestrator.card import Turn
from cuelight.orchestrator.text import turn_text, why_text
from cuelight.orchestrator.troubleshooting import not_connected
from cuelight.preview.conversation import Conversation, PreviewError, is_command
from cuelight.project.model import Agent, Project
from cuelight.project.workspace import load_project, open_workspace
from cuelight.syntax.printable import printable

_HELP = (
    "/new starts again, /why FUNCTION explains the last choice, -developer off hides the cards, /quit ends."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="the project's folder, or one of its files")
    add_conversation_arguments(parser)


def run(args: argparse.Namespace) -> int:
    project = load_project(args.path, args.env)
    workspace = open_workspace(project.root, args.env)
    with open_session(args) as session:
        if project.agent is None:
            raise PreviewError(not_connected(project).message)
        conversation = session.conversation(args, project)
        session.matcher.encoder.start()
        print(printable(_greeting(project.agent)), flush=True)
        last: Turn | None = None
        while (line := _read_line()) not in (None, "/quit", "/exit"):
            # Edits on disk count from the next prompt.
            project = workspace.project_for(project.entry) or project
            try:
                last = session.runner.run(_answer(conversation, project, line, last)) if line else last
            except PreviewError as error:
                note(str(error))
    return 0


def _greeting(agent: Agent) -> str:
    starters = [f"  Try: {starter.text}" for starter in agent.offered_starters]
    return "\n".join(filter(None, [f"{agent.name} (simulated)", agent.disclaimer, *starters, _HELP]))


def _read_line() -> str | None:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # Gives input() line editing and history, where the platform has it.
    try:
        return input("\n> " if sys.stdin.isatty() else "").removeprefix("\ufeff").strip()
    except EOFError:
        return None


async def _answer(conversation: Conversation, project: Project, line: str, last: Turn | None) -> Turn | None:
    """Prints the answer to a line, and gives the turn that /why is now about."""
    command, _, argument = line.partition(" ")
    if command == "/new":
        conversation.restart()
        text, last = "New conversation.", None
    elif command == "/why" and last and argument:
        text = why_text(
            await conversation.why(project, last.metadata.request_id, last.prompt, "", argument.strip())
        )
    elif re.fullmatch(r"/[a-z?]+", command):
        text = _HELP
    else:
        turn = await conversation.ask(project, line)
        is_toggle = is_command(line)
        text = turn_text(turn, with_card=conversation.developer_mode and not is_toggle)
        last = last if is_toggle else turn
    print(f"\n{text}", flush=True)
    return last
