"""Finds Copilot's developer-mode payloads in a log file or in pasted text."""

import json
import re
from collections.abc import Iterator
from typing import Final

from cuelight.orchestrator.json_values import member, objects, parse_body
from cuelight.orchestrator.wording import as_text
from cuelight.syntax.tree import MAX_DEPTH, Json

MAX_LOG_CHARACTERS: Final = 20_000_000

# The toolkit appends one value to another, U+001E parts WebSocket frames, and a paste may keep its fence.
_BETWEEN_VALUES = re.compile(r"(?:[\s\x1e\ufeff]|```(?:json)?)*+")
_PLUGIN_KEYS = {
    "enabledPlugins",
    "matchedFunctionCandidates",
    "functionsSelectedForInvocation",
    "functionExecutions",
}
_ROOT_KEYS = {"agentMetaData", "capabilitiesDeveloperInfo", "pluginDeveloperInfo", *_PLUGIN_KEYS}


class UnreadableLog(Exception):
    """The message is a plain sentence for the user."""


def payloads_in(text: str) -> list[Json]:
    if len(text) > MAX_LOG_CHARACTERS:
        raise UnreadableLog(
            f"It is larger than {MAX_LOG_CHARACTERS // 1_000_000} MB, which is past Cuelight's limit."
        )
    # The toolkit writes the whole array again for each execution in it.
    payloads = {as_text(payload): payload for value in _values(text) for payload in _payloads(value)}
    if not payloads:
        raise UnreadableLog(
            "It holds no developer-mode data. Open a Copilot-debug-*.txt file, or a card's Raw info."
        )
    return list(payloads.values())


def _values(text: str) -> Iterator[Json]:
    decoder, offset = json.JSONDecoder(), 0
    while (gap := _BETWEEN_VALUES.match(text, offset)) and gap.end() < len(text):
        try:
            offset = decoder.raw_decode(text, gap.end())[1]
        except json.JSONDecodeError as error:
            raise UnreadableLog(
                f"It is not JSON at line {error.lineno}, column {error.colno}: {error.msg}."
            ) from None
        except (RecursionError, ValueError):
            raise UnreadableLog("It is nested too deeply, or holds too long a number, to be a log.") from None
        written = text[gap.end() : offset]
        if (value := parse_body(written)) == written:
            raise UnreadableLog(f"It holds NaN or Infinity, or is nested more than {MAX_DEPTH} deep.")
        yield value


def _payloads(value: Json) -> Iterator[Json]:
    """Whatever form it came in, as the full payload's form."""
    if isinstance(value, str) and isinstance(inner := parse_body(value), dict | list):
        value = inner
    entries = objects(value if isinstance(value, list) else [value])
    if executions := [entry for entry in entries if "executionStatus" in entry or "function" in entry]:
        yield {"functionExecutions": executions}
        return
    for entry in entries:
        if entry.keys() & _ROOT_KEYS:
            yield entry
        elif entry.get("messageType") == "DeveloperLogs":
            yield from _payloads(entry.get("text"))
        elif "item" in entry:
            yield from _payloads(member(entry, "item", "messages"))
        elif entry.keys() >= {"name", "status"}:
            yield {"capabilitiesDeveloperInfo": {"capabilityExecutions": [entry]}}
