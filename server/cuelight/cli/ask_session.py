"""Sets up a conversation from the command line's options, and asks for confirmation at the terminal."""

import argparse
import asyncio
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from attrs import frozen

from cuelight.cli.ask_options import chosen_transport, secret_in
from cuelight.cli.errors import CommandError
from cuelight.knowledge.local import LocalKnowledge
from cuelight.matching.encoder import Encoder
from cuelight.matching.matcher import Matcher
from cuelight.matching.messages import ModelStatus
from cuelight.orchestrator.card import Answer, Confirmation
from cuelight.orchestrator.confirmation import Approvals
from cuelight.orchestrator.interfaces import Reasoner
from cuelight.orchestrator.text import confirmation_text
from cuelight.preview.conversation import Conversation, PreviewError, Settings, reasoner_for
from cuelight.preview.secrets import Vault
from cuelight.project.model import Project
from cuelight.syntax.printable import printable


@frozen
class Session:
    runner: asyncio.Runner
    matcher: Matcher
    knowledge: LocalKnowledge
    reasoner: Reasoner

    def conversation(self, args: argparse.Namespace, project: Project) -> Conversation:
        settings = Settings(
            args.live or bool(args.server), args.server, args.throttle, args.timeout, folder=Path.cwd()
        )
        at_terminal = sys.stdin is not None and sys.stdin.isatty()
        confirm = _allow if args.yes else _ask_at_terminal if at_terminal else None
        approvals = Approvals(confirm, hint="" if confirm else "Pass --yes, or answer at a terminal.")
        vault = Vault(dict(_credential(entry, project) for entry in args.credential))
        return Conversation(self.matcher, self.knowledge, self.reasoner, settings, approvals, vault)


@contextmanager
def open_session(args: argparse.Namespace) -> Iterator[Session]:
    reasoner = reasoner_for(chosen_transport(args))
    # The runner closes last, because it waits for threads that may be waiting for the model.
    with asyncio.Runner() as runner, Encoder() as encoder:
        encoder.add_listener(_tell_of_model)
        matcher = Matcher(encoder)
        knowledge = LocalKnowledge(
            matcher, on_progress=lambda it: note(f"{it.message} ({it.done} of {it.total})")
        )
        try:
            with closing(knowledge):
                yield Session(runner, matcher, knowledge, reasoner)
        except PreviewError as error:
            raise CommandError(str(error)) from None


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def _tell_of_model(status: ModelStatus) -> None:
    if status.unavailable:
        note(f"Matching is lexical only. {status.reason}")
    elif status.state == "starting":
        note(status.reason or f"Loading {status.model}…")


def _credential(entry: str, project: Project) -> tuple[str, str]:
    action_id, equals, variable = entry.partition("=")
    known = [action.id for action in project.agent.actions] if project.agent else []
    if not equals or action_id not in known:
        raise CommandError(
            f"--credential takes ACTION=VARIABLE. The actions are: {', '.join(known) or 'none'}."
        )
    return action_id, secret_in(variable, f"--credential {action_id}")


async def _allow(_: Confirmation) -> Answer:
    return "allow"


async def _ask_at_terminal(question: Confirmation) -> Answer:
    offers_always = {"allow", "always"} <= {button.answer for button in question.buttons}
    note(confirmation_text(question))
    print(
        "Send it? [y]es, [a]lways, [N]o: " if offers_always else "Send it? [y]es, [N]o: ",
        end="",
        file=sys.stderr,
        flush=True,
    )
    # asyncio's own handler would leave Ctrl+C waiting for this read to end.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        answer = sys.stdin.readline().strip().lower()
    finally:
        signal.signal(signal.SIGINT, handler)
    if offers_always and answer in ("a", "always"):
        return "always"
    return "allow" if answer in ("y", "yes") else "cancel"
