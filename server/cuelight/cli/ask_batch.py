"""`cuelight ask --batch`."""

import argparse
import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeAlias

from cuelight.cli.ask_options import read_input
from cuelight.cli.ask_session import Session, note, open_session
from cuelight.matching.messages import ModelUnavailable
from cuelight.orchestrator.exports import plain
from cuelight.orchestrator.json_values import member, parse_body
from cuelight.orchestrator.wording import shortened
from cuelight.preview.conversation import Conversation, PreviewError, Settings, checked_agent
from cuelight.project.model import Project
from cuelight.project.workspace import ProjectError, load_project
from cuelight.syntax.tree import Json

# Enough to keep the model's batches full, and few enough that memory does not grow with the file.
_ROWS_AT_ONCE = 256
_MAX_BYTES = 200_000_000

Row: TypeAlias = tuple[Project, str] | str
"""A project and a prompt, or why the row cannot run."""


def run_batch(args: argparse.Namespace) -> int:
    lines = [line for line in read_input(args.batch, _MAX_BYTES).splitlines() if line.strip()]
    if args.live or args.server:
        note("A batch is always mocked, so --live and --server are not used.")
    load = lru_cache(_ROWS_AT_ONCE)(partial(load_project, environment=args.env))
    with open_session(args) as session:
        settings = Settings(
            throttle=args.throttle, timeout_seconds=args.timeout, mock_delays=False, folder=Path.cwd()
        )
        for start in range(0, len(lines), _ROWS_AT_ONCE):
            rows = [_row(line, load) for line in lines[start : start + _ROWS_AT_ONCE]]
            runnable = [row for row in rows if not isinstance(row, str)]
            with suppress(ModelUnavailable):  # Each turn then says that it was matched lexically.
                session.matcher.prepare([(p.agent, p.redact(prompt)) for p, prompt in runnable if p.agent])
            session.runner.run(_print_turns(session, settings, rows))
    return 0


def _row(line: bytes, load: Callable[[str], Project]) -> Row:
    try:
        row = parse_body(line.decode())
    except UnicodeDecodeError:
        return "The row is not UTF-8 text. Save the file as UTF-8."
    path, prompt = member(row, "agent"), member(row, "prompt")
    if not isinstance(path, str) or not isinstance(prompt, str) or not path or "\0" in path:
        return 'A row must be a JSON object with the strings "agent" and "prompt".'
    try:
        project = load(path)
        checked_agent(project, prompt)
    except (ProjectError, PreviewError) as error:
        return str(error)
    except OSError as error:
        return f"{shortened(path, 200)} cannot be read: {error.strerror}."
    return project, prompt


async def _print_turns(session: Session, settings: Settings, rows: list[Row]) -> None:
    for row in rows:
        conversation = Conversation(session.matcher, session.knowledge, session.reasoner, settings)
        try:
            printed: Json = {"error": row} if isinstance(row, str) else plain(await conversation.ask(*row))
        except Exception as error:  # One row must not cost the others their answers.
            printed = {
                "error": f"Cuelight failed on this row ({type(error).__name__}). Run it alone to see where."
            }
        print(json.dumps(printed))
