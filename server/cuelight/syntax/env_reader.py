"""Reads an env file as the toolkit's dotenv does: one line each, and no interpolation."""

import re
from collections.abc import Iterator

from cuelight.syntax.source import Source, Span

_ENTRY = re.compile(
    r"""[^\S\r\n]*(?:export\s+)?(?P<name>[\w.-]+)(?:\s*=|:(?=\s))\s*
    (?:(?P<quote>['"`])(?P<quoted>(?:\\.|(?!(?P=quote)).)*+)(?P=quote)\s*(?:\#.*)?$|(?P<bare>[^\#]*))""",
    re.VERBOSE,
)


def read_env(source: Source) -> Iterator[tuple[Span, str]]:
    """Each entry's name and value."""
    for line, start in enumerate(source.line_starts):
        if entry := _ENTRY.match(source.line_text(line)):
            value = entry["quoted"] if entry["quote"] else entry["bare"].strip()
            if entry["quote"] == '"':
                value = value.replace("\\n", "\n").replace("\\r", "\r")
            yield Span(source, start + entry.start("name"), start + entry.end("name")), value
