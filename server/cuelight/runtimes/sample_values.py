"""Plausible values for a mock, from a property's name and limits. The same input gives the same value."""

import math
import operator
import re
import zlib
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache
from uuid import NAMESPACE_URL, uuid5

from cuelight.orchestrator.wording import singular
from cuelight.syntax.tree import Json, Schema

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_FIRST_DAY = date(2026, 3, 2)
_LONGEST_TEXT = 1000

_PEOPLE = ("Ines Okafor", "Tomas Lindqvist", "Priya Raman")
_PERSON_WORDS = {
    *("assigned", "assignee", "author", "owner", "user", "customer", "contact", "manager", "employee"),
    *("person", "consultant", "member", "by", "requester", "caller", "volunteer", "student", "teacher"),
}
_BY_WORD = {
    word: values
    for words, values in {
        "city town location": ("Lisbon", "Oslo", "Toronto"),
        "country": ("Portugal", "Norway", "Canada"),
        "street address": ("12 Harbour Road", "48 Mill Lane", "7 Orchard Way"),
        "phone telephone mobile": ("+1 202 555 0114", "+1 202 555 0127", "+1 202 555 0163"),
        "status state": ("Open", "In progress", "Done"),
        "priority severity": ("High", "Medium", "Low"),
        "currency": ("USD",),
        "language locale": ("en-US",),
        "color colour": ("Green", "Blue", "Amber"),
        "version": ("1.0.0", "1.1.0", "2.0.0"),
        "time": ("09:00", "13:30", "17:00"),
        "message result": ("The request succeeded.",),
    }.items()
    for word in words.split()
}
_FORMATS = {
    "time": "09:30:00Z",
    "duration": "PT1H",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "byte": "c2FtcGxl",
}
_BOUNDS: dict[str, Callable[[float, float], bool]] = {
    **dict.fromkeys(("minimum", "minLength", "minItems"), operator.ge),
    **dict.fromkeys(("maximum", "maxLength", "maxItems"), operator.le),
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
    "multipleOf": lambda value, step: not step or not value % step,
}
_IMAGES = {"image", "photo", "picture", "thumbnail", "icon", "logo", "avatar"}
_PROSE = {
    "description",
    "summary",
    "details",
    "text",
    "content",
    "body",
    "notes",
    "note",
    "comment",
    "snippet",
}
_AMOUNTS = {"price", "cost", "amount", "rate", "total", "balance", "budget", "revenue"}
_QUANTITIES = {"count", "quantity", "hours", "days", "age", "year", "score", "rating", "size", "forecast"}


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


def guessed_type(name: str) -> str:
    """For a property that nothing describes."""
    words = words_of(name) or ("",)
    if words[0] in ("is", "has", "can") or words[-1] == "success":
        return "boolean"
    return "number" if words[-1] in _AMOUNTS else "integer" if words[-1] in _QUANTITIES else "string"


def within_bounds(schema: Schema, value: Json) -> bool:
    measure = len(value) if isinstance(value, str | list | dict) else value
    limits = ((holds, _number(schema, key)) for key, holds in _BOUNDS.items())
    return value in schema.get("enum", [value]) and all(
        holds(measure, limit) for holds, limit in limits if limit is not None
    )


def sample_number(schema: Schema, name: str, index: int, *, whole: bool) -> Json:
    words, spread = words_of(name) or ("",), zlib.crc32(f"{name}{index}".encode(errors="replace"))
    known = {"id": index + 1, "year": 2026, "month": 3 + index, "latitude": 38.7, "longitude": -9.1}
    value: float = known.get(words[-1], 2 + spread % 18)
    if words[-1] in _AMOUNTS:
        value = 20 + spread % 180 + 0.5
    step = _number(schema, "multipleOf")
    margin = 1 if whole else step or 0.01
    above, below = _number(schema, "exclusiveMinimum"), _number(schema, "exclusiveMaximum")
    low = _number(schema, "minimum") if above is None else above
    high = _number(schema, "maximum") if below is None else below
    if high is not None:
        value = min(
            value, high - (margin if below is not None or schema.get("exclusiveMaximum") is True else 0)
        )
    if low is not None:
        value = max(
            value, low + (margin if above is not None or schema.get("exclusiveMinimum") is True else 0)
        )
    if step and math.isfinite(value / step):
        value = math.floor(value / step) * step
        value += step if low is not None and value < low else 0
    return int(value) if whole else value


def sample_text(schema: Schema, name: str, subject: str, index: int) -> str:
    """`subject` is what the enclosing object seems to be, such as "repair"."""
    text = _text(schema.get("format", ""), words_of(name) or ("value",), subject, index)
    shortest, longest = _number(schema, "minLength") or 0, _number(schema, "maxLength")
    return text.ljust(int(min(shortest, _LONGEST_TEXT)), "x")[: None if longest is None else int(longest)]


def _text(form: str, words: tuple[str, ...], subject: str, index: int) -> str:
    last, number, person = singular(words[-1]), index + 1, _PEOPLE[index % len(_PEOPLE)]
    day = (_FIRST_DAY + timedelta(days=3 * index)).isoformat()
    if form in _FORMATS:
        return _FORMATS[form]
    if form == "uuid" or last in ("guid", "uuid"):
        return str(uuid5(NAMESPACE_URL, f"{subject}/{words}/{index}"))
    if form == "date" or (form != "date-time" and last in ("date", "day", "deadline", "due")):
        return day
    if (
        form == "date-time"
        or "date" in words
        or last in ("at", "on", "timestamp", "created", "updated", "modified")
    ):
        return f"{day}T09:30:00Z"
    if form == "email" or last in ("email", "mail", "upn"):
        return f"{person.lower().replace(' ', '.')}@example.com"
    is_link = form in ("uri", "url", "uri-reference") or last in ("url", "uri", "link", "href", "website")
    if last in _IMAGES or (is_link and _IMAGES.intersection(words)):
        return f"https://example.com/images/{subject}-{number}.png"
    if is_link:
        return f"https://example.com/{subject}/{number}"
    if last == "id":
        return str(number)
    if words[0] in ("zip", "postal", "postcode"):
        return str(10115 + 342 * index)
    if last == "state" and subject in ("address", "location"):
        return "WA"
    if last in ("number", "code", "sku", "key", "reference"):
        return f"{subject[:3].upper()}-{1000 + number}"
    if last in _BY_WORD:
        return _BY_WORD[last][index % len(_BY_WORD[last])]
    if last == "name" and words[0] in ("first", "given", "last", "family"):
        return person.split()[words[0] in ("last", "family")]
    about = [word for word in words if word not in ("name", "title", "subject", "display", "full", "to")] or [
        subject
    ]
    if about[-1] in _PERSON_WORDS and last != "title":
        return person
    if words[-1] in _PROSE:
        return f"Sample {' '.join(words)} of {subject} {number}."
    return f"Sample {' '.join([*about[:-1], singular(about[-1])])} {number}"


def _number(schema: Schema, key: str) -> float | None:
    value = schema.get(key)
    return (
        value
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e18
        else None
    )
