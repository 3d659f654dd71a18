"""What comes back from a server or a mock, before secrets are removed."""

import json
import math
from collections.abc import Callable

from attrs import frozen

from cuelight.orchestrator.records import ExecutionStatus, Trouble
from cuelight.orchestrator.wording import as_text
from cuelight.syntax.tree import MAX_DEPTH, Json

JSON_HEADERS = {"Content-Type": "application/json"}


@frozen
class Answered:
    status: int
    headers: dict[str, str]
    body: Json
    """Parsed where it is JSON; otherwise the text, or None when there is none."""
    origin: str = "Live call"
    generated: bool = False
    """We made the body up, so its form and size say nothing of the real server's."""
    troubles: tuple[Trouble, ...] = ()


class NoAnswer(Exception):
    """A call ended without a response."""

    def __init__(self, code: str, label: str, message: str, status: ExecutionStatus = "failed") -> None:
        super().__init__(message)
        self.code = code
        self.label = label
        self.status: ExecutionStatus = status


def parse_body(text: str) -> Json:
    """The JSON value, or else the text itself."""
    try:
        value = json.loads(text.removeprefix("\ufeff"), parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError):
        return text or None
    if _too_deep(value):
        return text
    return map_text(value, well_formed) if "\\ud" in text or "\\uD" in text else value


def well_formed(text: str) -> str:
    """Without halves of surrogate pairs, which JSON can spell but no encoding can write."""
    return text.encode(errors="replace").decode()


def map_text(value: Json, change: Callable[[str], str]) -> Json:
    """A copy in which every key, string and number has been through `change`."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {change(key): map_text(member, change) for key, member in value.items()}
    if isinstance(value, list):
        return [map_text(item, change) for item in value]
    if type(value) in (int, float) and (changed := change(str(value))) != str(value):
        return changed
    return value


def member(value: Json, *keys: str) -> Json:
    """What lies down a path of keys, or None when the value has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Json) -> list[dict[str, Json]]:
    """The objects in what should be an array of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(value: Json, *keys: str) -> str:
    return as_text(member(value, *keys))


def _finite(literal: str) -> float:
    number = float(literal)
    if not math.isfinite(number):
        raise ValueError(literal)
    return number


def _too_deep(value: Json) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return False
    return True
