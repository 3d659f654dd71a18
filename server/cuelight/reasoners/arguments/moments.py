"""Finds dates, periods and times of day. One grammar reads the English glosses of every language."""

import re
from collections.abc import Callable, Iterator
from datetime import date, time, timedelta
from itertools import accumulate

from attrs import evolve, frozen
from dateutil import parser
from dateutil.relativedelta import relativedelta

from cuelight.reasoners.arguments.prompt import Prompt

_MONTHS = [names[-1].lower() for names in parser.parserinfo.MONTHS]
WEEKDAYS = [names[-1].lower() for names in parser.parserinfo.WEEKDAYS]
CALENDAR = frozenset(_MONTHS + WEEKDAYS)
_PARTS = {
    "MONTH": "(?:{})".format("|".join(name.lower() for names in parser.parserinfo.MONTHS for name in names)),
    "WEEKDAY": "(?:{})".format("|".join(WEEKDAYS)),
    "DAY": r"[0-3]?\d(?:th)?",
    "YEAR": r"(?:19|20)\d\d",
    "UNIT": "(?P<unit>day|weekend|week|month|quarter|year)s?",
    "COUNT": r"(?P<count>\d{1,3}|an?)",
    "WHICH": "(?:this|next|coming|last|previous|past|current)",
    "CLOCK": r"(?P<hour>[0-2]?\d)(?:[:.h](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?",
    "HALF": r"(?P<half>[ap]\.?m|(?:in|of|at|_) (?:the )?(?:morning|afternoon|evening|night))",
}
_DAY_OFFSETS = {"ereyesterday": -2, "yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "overmorrow": 2}

Days = tuple[date, date]


@frozen
class Moment:
    start: int
    stop: int
    day: date | None = None
    last_day: date | None = None
    """Later than `day` for a period."""
    clock: time | None = None


def _pattern(template: str) -> re.Pattern[str]:
    expanded = re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], template)
    return re.compile(rf"(?<!\S)(?:{expanded})(?!\S)")


def _step(unit: str, count: int) -> relativedelta:
    days = {"day": 1, "week": 7, "weekend": 7}.get(unit, 0)
    months = {"month": 1, "quarter": 3, "year": 12}.get(unit, 0)
    return relativedelta(days=days * count, months=months * count)


def _direction(text: str) -> int:
    return -1 if re.search("last|previous|past|ago", text) else int(bool(re.search("next|coming", text)))


def _count(found: re.Match[str]) -> int:
    return int(found["count"]) if found["count"].isdecimal() else 1


def _period(unit: str, day: date) -> Days:
    """The calendar week, month, quarter or year that holds the day."""
    monday = day - timedelta(day.weekday())
    if unit == "weekend":
        return monday + timedelta(5), monday + timedelta(6)
    month = {"month": day.month, "quarter": day.month - (day.month - 1) % 3, "year": 1}.get(unit)
    first = date(day.year, month, 1) if month else monday if unit == "week" else day
    return first, first + _step(unit, 1) - timedelta(1)


def _written(found: re.Match[str], today: date, language: str) -> date:
    text = re.sub(r"(?<=\d)th\b| (?:the|of|day|[.,])(?= )", "", found["date"])
    text += f" {found.groupdict().get('rest', '')}".rstrip()
    day_first = (language != "en" or "." in text) and not re.match(r"\d{4}", text)
    return parser.parse(text, dayfirst=day_first, default=parser.parse(today.isoformat())).date()


def _near_day(found: re.Match[str], today: date, language: str) -> date:
    further = {"day after": 1, "day before": -1, "last": 1, "after": 1, "before": -1}
    joined = found["further"] and (language != "en" or found["further"].startswith("day"))
    return today + timedelta(_DAY_OFFSETS[found["name"]] + (further[found["further"]] if joined else 0))


def _weekday(found: re.Match[str], today: date, language: str) -> date:
    ahead = WEEKDAYS.index(found["name"]) - today.weekday()
    direction = _direction(found[0])
    if "week" in found[0]:
        return today + timedelta(ahead + 7 * direction)
    if direction < 0 or found.string.endswith("since ", 0, found.start()):
        return today - timedelta(-ahead % 7 or 7)
    return today + timedelta(ahead % 7 or 7 * direction)


def _offset(found: re.Match[str], today: date, language: str) -> date:
    past = "ago" in found[0] or found[0].startswith("_")
    return today + _step(found["unit"], -_count(found) if past else _count(found))


def _stretch(found: re.Match[str], today: date, language: str) -> Days:
    other = today + _step(found["unit"], _count(found) * _direction(found[0]))
    return min(today, other), max(today, other)


def _named_period(found: re.Match[str], today: date, language: str) -> date | Days:
    days = _period(found["unit"], today + _step(found["unit"], _direction(found[0])))
    return days[1] if found[0].startswith("end") else days


def _day_of_month(found: re.Match[str], today: date, language: str) -> date:
    return (today + _step("month", _direction(found[0]))).replace(day=int(found["day"]))


def _month(found: re.Match[str], today: date, language: str) -> date | Days:
    month = [name[:3] for name in _MONTHS].index(found["name"][:3]) + 1
    is_past = found.string.endswith("since ", 0, found.start()) and month > today.month
    days = _period("month", date(int(found["year"] or today.year - is_past), month, 1))
    return days[1] if found[0].startswith("end") else days


def _quarter(found: re.Match[str], today: date, language: str) -> Days:
    return _period("quarter", date(int(found["year"] or today.year), 3 * int(found["number"]), 1))


_Reader = Callable[[re.Match[str], date, str], date | Days]
_DAY_RULES: list[tuple[re.Pattern[str], _Reader]] = [
    (_pattern(template), reader)
    for template, reader in (
        (r"(?P<date>YEAR[-/.]\d\d?[-/.]\d\d?)(?:t\S+)?", _written),
        (r"(?P<date>\d\d?(?P<by>[-/.])\d\d?(?P=by)YEAR|\d\d?/\d\d?/\d\d|(?<=on )\d\d?/\d\d?)", _written),
        (
            r"(?:WEEKDAY (?:, )?)?(?:the )?"
            r"(?P<date>DAY (?:\. |day )?(?:of )?MONTH(?: (?:, |of )?YEAR)?)",
            _written,
        ),
        (r"(?:WEEKDAY (?:, )?)?(?P<date>MONTH (?:\. )?(?:the )?DAY(?: (?:, |of )?YEAR)?)", _written),
        (r"(?P<day>\d\d?)th (?:of )?WHICH month", _day_of_month),
        (
            r"(?P<date>DAY)(?: \.)?(?= (?:to|until|and|-) (?:the )?DAY (?:\. |of )?"
            r"(?P<rest>MONTH(?: YEAR)?) ?)",
            _written,
        ),
        (r"end (?:of )?(?P<name>MONTH)(?: (?P<year>YEAR))?", _month),
        (
            r"(?:WHICH week (?:on )?|WHICH )?(?P<name>WEEKDAY)"
            r"(?: (?:of )?WHICH week| (?:that )?(?:next|last))?",
            _weekday,
        ),
        (
            rf"(?:(?P<further>day after|day before|last|after|before) )?"
            rf"(?P<name>{'|'.join(_DAY_OFFSETS)})",
            _near_day,
        ),
        (r"q(?P<number>[1-4])(?: (?:of )?(?P<year>YEAR))?", _quarter),
        (r"COUNT UNIT (?:ago|from now)", _offset),
        (r"(?:in|within of|within|ago|_ _ to) COUNT UNIT", _offset),
        (r"(?:last|past|previous|next) COUNT UNIT", _stretch),
        (r"COUNT (?:last|next) UNIT", _stretch),
        (r"(?:end (?:of )?(?:the )?(?:WHICH )?|WHICH )UNIT", _named_period),
        (r"(?:the |(?<=of ))UNIT (?:that )?(?:next|last)", _named_period),
        (
            r"(?:(?<=in )|(?<=for )|(?<=during )|(?<=since )|(?=\S+ YEAR))"
            r"(?P<name>MONTH)(?: (?P<year>YEAR))?",
            _month,
        ),
        (
            r"(?:(?<=on the )|(?<=by the )|(?<=to the )|(?<=until the ))"
            r"(?P<day>\d\d?)th(?= [.,?!]| at| to|$)",
            _day_of_month,
        ),
    )
]
_CLOCK_RULES = [
    _pattern(template)
    for template in (
        r"CLOCK (?:oclock |o'clock )?HALF",
        r"CLOCK (?:oclock|o'clock)",
        r"(?=\d\d?[:h]\d\d)CLOCK",
        r"(?<=to the )CLOCK(?= [.,?!]| to| until| the| of|$)",
        r"(?<=at )CLOCK(?= [.,?!]| to| until| on| for| with| in|$)",
        r"CLOCK(?= (?:to|until|and|-) \S+ (?:[ap]m|oclock))",
    )
]
_HOURS = _pattern(r"(?:from |between |of )?(?P<first>1?\d|2[0-3]) (?:to|until|and|-) (?P<last>1?\d|2[0-3])")
_NOON = _pattern("noon|midday|midnight")
_STATED_YEAR = _pattern("MONTH (?:DAY )?(?:, |of )?(YEAR)")
_FRENCH_CLOCK = _pattern(r"(?:(?<=to )|(?<=of ))CLOCK (?:h|hour)")


def find_moments(prompt: Prompt, today: date) -> list[Moment]:
    line = prompt.line
    offsets = accumulate((len(word.gloss) + 1 for word in prompt.words), initial=0)
    word_at = {offset: index for index, offset in enumerate(offsets)}
    taken: set[int] = set()

    def unclaimed(pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int, int]]:
        for found in pattern.finditer(line):
            start, stop = word_at.get(found.start()), word_at.get(found.end() + 1)
            if start is not None and stop is not None and taken.isdisjoint(range(start, stop)):
                taken.update(range(start, stop))
                yield found, start, stop

    # In "15 May to 22 May 2026" the year holds for both.
    stated = _STATED_YEAR.search(line)
    in_stated_year = today + relativedelta(year=int(stated[1])) if stated else today
    moments = []
    for pattern, read in _DAY_RULES:
        for found, start, stop in unclaimed(pattern):
            try:
                days = read(found, in_stated_year if read is _written else today, prompt.language)
                clock = parser.isoparse(found[0].upper()).timetz() if re.search(r"\dt\d", found[0]) else None
            except (ValueError, OverflowError):
                continue  # No calendar has this day, so the parameter is left to be asked for.
            first, last = days if isinstance(days, tuple) else (days, days)
            moments.append(Moment(start, stop, first, last, clock))
    for pattern in [*_CLOCK_RULES, *([_FRENCH_CLOCK] if prompt.language == "fr" else [])]:
        moments += [
            Moment(start, stop, clock=clock)
            for found, start, stop in unclaimed(pattern)
            if (clock := _clock(found))
        ]
    for found in _HOURS.finditer(line) if moments else ():
        # Bare numbers are hours only beside a day: "Saturday 10 to 12".
        start, stop = word_at[found.start()], word_at[found.end() + 1]
        hours = {word_at[found.start(end)]: int(found[end]) for end in ("first", "last")}
        if taken.isdisjoint(hours) and not taken.isdisjoint((start - 1, stop, stop + 1)):
            moments += [Moment(index, index + 1, clock=time(hour)) for index, hour in hours.items()]
    for found, start, stop in unclaimed(_NOON):
        moments.append(Moment(start, stop, clock=time(0 if found[0] == "midnight" else 12)))
    return _with_implied_halves(sorted(moments, key=lambda moment: moment.start), prompt)


def _clock(found: re.Match[str]) -> time | None:
    hour, half = int(found["hour"]), found.groupdict().get("half")
    if half and hour <= 12:
        hour = hour % 12 + (0 if re.match(r"a\.?m|.*morning", half) else 12)
    return time(hour, int(found["minute"] or 0), int(found["second"] or 0)) if hour < 24 else None


def _with_implied_halves(moments: list[Moment], prompt: Prompt) -> list[Moment]:
    """To anyone who books a meeting, "at 3" and the start of "2 to 4 pm" are in the afternoon."""
    return [
        evolve(moment, clock=moment.clock.replace(hour=moment.clock.hour + 12))
        if moment.clock and moment.stop - moment.start == 1 and prompt.gloss(moment.start) in set("123456")
        else moment
        for moment in moments
    ]
