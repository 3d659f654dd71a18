"""Turns a mention into a value of the slot's type and format, or finds that it cannot be one."""

import re
from bisect import bisect
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

import regex

from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments.english import seconds_in
from cuelight.reasoners.arguments.evidence import end_of
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.moments import WEEKDAYS
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Slot
from cuelight.syntax.tree import Json

_LAYOUT = re.compile(
    r"(?:yyyy|mm|dd)[-/.]?(?:mm|dd)[-/.]?(?:yyyy|dd|yy)(?:[ T]hh:mm(?::ss)?)?", re.IGNORECASE
)
_DIRECTIVES = {"hh:mm": "%H:%M", "ss": "%S", "yyyy": "%Y", "yy": "%y", "mm": "%m", "dd": "%d"}


def value_of(slot: Slot, mention: Mention, prompt: Prompt, days: Sequence[Mention], today: date) -> Json:
    """None when the schema rules the value out. `days` are the dates that a time of day may belong to."""
    if mention.kind in (Kind.DAY, Kind.CLOCK):
        value = _written(slot, _instant(mention, days, today, last=end_of(slot) > 0))
    elif mention.kind in (Kind.NUMBER, Kind.YEAR, Kind.ARTICLE):
        value = _numeric(slot, mention, prompt)
    else:
        value = mention.value
    return value if fits(slot, value) else None


def day_of(clock: Mention, days: Sequence[Mention]) -> Mention | None:
    after = bisect(days, clock.start, key=lambda day: day.start)
    return min(
        days[max(after - 1, 0) : after + 1],
        key=lambda day: max(day.start - clock.stop, clock.start - day.stop),
        default=None,
    )


def _numeric(slot: Slot, mention: Mention, prompt: Prompt) -> Json:
    number = mention.value
    said = seconds_in(stem(prompt.gloss(mention.stop)))
    if said and slot.unit_seconds:
        number = number * said / slot.unit_seconds
    number = int(number) if number == int(number) else number
    if slot.type in ("integer", "number"):
        return number
    written = prompt.words[mention.start].text
    return written if written.isdecimal() and number == mention.value else str(number)


def later(slot: Slot, start: Mention, days: Sequence[Mention], today: date, seconds: float) -> Json:
    return _written(slot, _instant(start, days, today, last=False) + timedelta(seconds=seconds))


def _instant(mention: Mention, days: Sequence[Mention], today: date, last: bool) -> datetime:
    """With `last`, a day or a period stands for its end."""
    dated = mention if mention.kind is Kind.DAY else day_of(mention, days)
    day = today if dated is None else dated.value.last_day if last else dated.value.day
    clock = mention.value.clock
    return datetime.combine(day, clock if clock is not None else time(23, 59, 59) if last else time())


def _written(slot: Slot, moment: datetime) -> Json:
    if slot.holds is Holds.CHOICE:
        weekday = slot.options.get(stem(WEEKDAYS[moment.weekday()]))
        return weekday[0].value if weekday else None
    if slot.holds is Holds.YEAR:
        return str(moment.year) if slot.type == "string" else moment.year
    return written_moment(slot, moment)


def written_moment(slot: Slot, moment: datetime) -> Json:
    """In the layout that the format or the description asks for."""
    if slot.type != "string":
        return int(moment.timestamp()) * (1000 if "millisecond" in slot.description else 1)
    declared = slot.schema.get("format")
    if declared == "date-time":
        return (moment if moment.tzinfo else moment.astimezone()).isoformat()
    if slot.holds is Holds.TIME:
        return f"{moment:%H:%M:%S}" if declared or ":ss" in slot.description.lower() else f"{moment:%H:%M}"
    if declared is None and (layout := _LAYOUT.search(slot.description)):
        pattern = re.sub(
            "|".join(_DIRECTIVES), lambda part: _DIRECTIVES[part[0].lower()], layout[0], flags=re.I
        )
        return moment.strftime(pattern) + "Z" * slot.description.startswith("Z", layout.end())
    return moment.date().isoformat() if slot.holds is Holds.DATE else moment.isoformat()


def fits(slot: Slot, value: Json) -> bool:
    schema = slot.schema
    if "enum" in schema and value not in schema["enum"]:
        return False
    if slot.type == "string" and isinstance(value, str):
        return _within(len(value), schema.get("minLength"), schema.get("maxLength")) and _matches(slot, value)
    numeric = isinstance(value, int) or (isinstance(value, float) and slot.type == "number")
    if slot.type in ("integer", "number"):
        return numeric and _within(value, schema.get("minimum"), schema.get("maximum"))
    return "enum" in schema


def _within(number: float, least: Json, most: Json) -> bool:
    too_small = isinstance(least, int | float) and number < least
    return not too_small and not (isinstance(most, int | float) and number > most)


def _matches(slot: Slot, text: str) -> bool:
    if slot.schema.get("format") == "uuid" and not re.fullmatch(r"[0-9a-fA-F-]{32,36}", text):
        return False
    try:
        return "pattern" not in slot.schema or bool(regex.search(slot.schema["pattern"], text, timeout=0.02))
    except (regex.error, TimeoutError):
        return True  # A pattern that cannot be run says nothing about the value.
