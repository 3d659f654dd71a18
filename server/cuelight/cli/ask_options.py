"""The options that `ask`, `chat`, `card` and `test` share."""

import argparse
import codecs
import os
import sys
from pathlib import Path

from cuelight.cli.errors import CommandError
from cuelight.orchestrator.limits import CALL_SECONDS
from cuelight.reasoners.transport import Transport

_KEY_VARIABLE = "CUELIGHT_API_KEY"


def add_conversation_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--env", metavar="NAME", help="the toolkit environment to read (default: dev)")
    calls = parser.add_argument_group("calls", "Calls are mocked unless --live or --server is given.")
    calls.add_argument("--live", action="store_true", help="send calls to the action's server")
    calls.add_argument("--server", metavar="URL", default="", help="send them to this scheme, host and port")
    calls.add_argument("--yes", action="store_true", help="confirm every live call")
    calls.add_argument(
        "--credential",
        metavar="ACTION=VARIABLE",
        action="append",
        default=[],
        help="the environment variable that holds an action's key or token",
    )
    calls.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=CALL_SECONDS,
        help="the limit on each call (default: %(default)s)",
    )
    calls.add_argument("--throttle", action="store_true", help="simulate Copilot's capacity throttling")
    add_reasoner_arguments(parser)


def add_reasoner_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reasoner", "Nothing is sent to a language model without --reasoner model."
    )
    for flag, metavar, variable, summary in (
        ("--reasoner", "builtin|model", "CUELIGHT_REASONER", "what selects functions; builtin by default"),
        ("--endpoint", "URL", "CUELIGHT_ENDPOINT", "an OpenAI-compatible API; for Azure, with ?api-version="),
        ("--model", "NAME", "CUELIGHT_ENDPOINT_MODEL", "the endpoint's name for its model"),
    ):
        group.add_argument(
            flag, metavar=metavar, default=os.environ.get(variable, ""), help=f"{summary} ({variable})"
        )
    group.add_argument(
        "--api-key-variable",
        metavar="VARIABLE",
        help=f"the variable that holds its key (default: {_KEY_VARIABLE})",
    )


def chosen_transport(args: argparse.Namespace) -> Transport | None:
    """None for the built-in reasoner."""
    if args.reasoner in ("", "builtin"):
        return None
    if args.reasoner != "model":
        raise CommandError(f'There is no reasoner "{args.reasoner}". The choices are builtin and model.')
    if not args.endpoint or not args.model:
        raise CommandError("--reasoner model needs --endpoint and --model.")
    key = (
        secret_in(args.api_key_variable, "--api-key-variable")
        if args.api_key_variable
        else os.environ.get(_KEY_VARIABLE)
    )
    from cuelight.reasoners.openai_transport import OpenAiTransport

    try:
        return OpenAiTransport(args.endpoint, args.model, key or None)
    except ValueError as error:
        raise CommandError(str(error)) from None


def secret_in(variable: str, flag: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        # The name is not repeated, since the usual slip is to give the secret itself in its place.
        raise CommandError(
            f"The environment variable that {flag} names is not set. Give its name, not its value."
        )
    return value


def read_input(name: str, max_bytes: int) -> bytes:
    """A file that an option names, or for "-" standard input, less its byte order mark."""
    shown = input_name(name)
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise CommandError(f"{shown} cannot be read: {error.strerror}.") from None
    if len(content) > max_bytes:
        raise CommandError(
            f"{shown} is larger than {max_bytes // 1_000_000} MB, which is past Cuelight's limit."
        )
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise CommandError(f"{shown} is UTF-16, not UTF-8 text. Save it as UTF-8.")
    return content.removeprefix(codecs.BOM_UTF8)


def input_name(name: str) -> str:
    return "Standard input" if name == "-" else name
