"""The variables of one environment, by the toolkit's precedence, and which of them are private."""

import base64
import html
import json
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal

from attrs import field, frozen

from cuelight.syntax.source import Source, Span

Origin = Literal["process", "file", "user file", "toolkit"]

# A shorter value, such as "1" or "dev", occurs in innocent text too often to be replaced there.
_SHORTEST_MASKED = 4


@frozen
class Variable:
    name: str
    value: str = field(repr=False)
    origin: Origin
    span: Span | None = field(default=None, repr=False)
    """Its name in the env file."""

    @property
    def secret(self) -> bool:
        return self.name.upper().startswith("SECRET_") or self.value.startswith("crypto_")

    @property
    def private(self) -> bool:
        """Whether the value must never be shown."""
        return self.secret or self.origin in ("process", "user file")


@frozen(eq=False)
class Environment:
    name: str
    names: tuple[str, ...]
    """Every environment that the project has a file for."""
    file: Path
    """`.env.<name>`, whether or not it exists."""
    source: Source | None = field(repr=False)
    declared: Mapping[str, Variable] = field(repr=False)
    """What this environment's files list, with or without a value."""
    shadowed: tuple[Variable, ...] = field(repr=False)
    """Entries of those files that lost to another of the same name."""
    provisioned: Mapping[str, Span] = field(repr=False)
    """Variables that a lifecycle step or a tunnel task writes, and where that is said."""
    elsewhere: Mapping[str, Span] = field(repr=False)
    """Variables that other environments' files, or sample files, list."""
    deploys_arm: bool
    """An `arm/deploy` step writes outputs whose names the project file does not give."""
    process: Mapping[str, str] = field(repr=False)
    unreadable: Mapping[Path, str] = field(factory=dict)
    """Env and toolkit files that could not be read whole, each with a sentence that says why."""

    def lookup(self, name: str) -> Variable | None:
        """The variable, if it has a value. Empty counts as missing, except for APP_NAME_SUFFIX."""
        if name == "TEAMSFX_ENV":
            return Variable(name, self.name, "toolkit")
        if self.process.get(name):
            return Variable(name, self.process[name], "process")
        declared = self.declared.get(name)
        if name == "APP_NAME_SUFFIX":
            return declared or Variable(name, self.name, "toolkit")
        return declared if declared and declared.value else None


@frozen(eq=False)
class Redactor:
    """Replaces private values by their labels, also as a URL, JSON, HTML or base64 writes them."""

    labels: Mapping[str, str] = field(repr=False)
    """Each private value, and what stands in its place."""

    @cached_property
    def _values(self) -> list[str]:
        """The longest first, since one may hold another."""
        return sorted((v for v in self.labels if len(v) >= _SHORTEST_MASKED), key=len, reverse=True)

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(_spellings(value)) for value in self._values]

    @cached_property
    def _any(self) -> re.Pattern[str]:
        return re.compile("|".join(pattern.pattern for pattern in self._patterns))

    def __call__(self, text: str) -> str:
        return self._any.sub(self._label, text) if self._values else text

    def _label(self, found: re.Match[str]) -> str:
        pairs = zip(self._values, self._patterns, strict=True)
        return next(self.labels[value] for value, pattern in pairs if pattern.fullmatch(found[0]))


def _spellings(value: str) -> str:
    encoded = base64.b64encode(value.encode(errors="replace")).decode().rstrip("=")
    return f"{''.join(map(_escapes, value))}|{''.join(map(_escapes, encoded))}=*"


def _escapes(character: str) -> str:
    """A pattern for one character. Each encoder has its own idea of which to escape, and in which case."""
    if character.isascii() and character.isalnum():
        return character
    code, percent = ord(character), "".join(f"%{byte:02X}" for byte in character.encode(errors="replace"))
    forms = [
        *(percent.replace("%", "%25"), percent, "+" if character == " " else percent),
        *(f"\\u{code:04x}", json.dumps(character)[1:-1], f"\\{character}"),
        *(html.escape(character), f"&#{code};", f"&#x{code:x};"),
    ]
    escaped = "|".join(re.escape(form) for form in dict.fromkeys(forms) if form != character)
    return f"(?:(?i:{escaped})|{re.escape(character)})"
