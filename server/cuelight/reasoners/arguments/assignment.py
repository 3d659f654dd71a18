"""Gives each slot its best mention, the surest pairs first, so that no word is used twice."""

from collections.abc import Iterator, Set
from datetime import date

from attrs import define, field, frozen

from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import evidence
from cuelight.reasoners.arguments.english import seconds_in
from cuelight.reasoners.arguments.flags import flag_mention
from cuelight.reasoners.arguments.holds import Holds
from cuelight.reasoners.arguments.mentions import Kind, Mention
from cuelight.reasoners.arguments.pairs import (
    FREE_TEXT,
    SEPARATORS,
    UNMARKED,
    Pair,
    listed_with,
    scored_pairs,
)
from cuelight.reasoners.arguments.passages import Remainder
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Form, Path, Slot
from cuelight.reasoners.arguments.spotting import find_mentions
from cuelight.reasoners.arguments.values import day_of, fits, later, value_of
from cuelight.syntax.tree import Json

_MOMENTS = (Holds.DATE, Holds.DATETIME, Holds.TIME)


@frozen
class Filled:
    slot: Slot
    value: Json
    mentions: tuple[Mention, ...]
    score: float
    row: int = 0
    """Which item it belongs to, in an array of objects."""

    @property
    def is_guess(self) -> bool:
        """Little but its place in the sentence speaks for it."""
        return self.mentions[0].kind in (Kind.PHRASE, Kind.WORD, Kind.COMPOUND) and self.score < 1.6


@define
class _Reading:
    prompt: Prompt
    form: Form
    today: date
    days: list[Mention]
    pairs: list[Pair]
    taken: set[int] = field(factory=set)

    def value(self, pair: Pair) -> Json:
        return value_of(pair.slot, pair.mention, self.prompt, self.days, self.today)

    def open_pairs(self, slot: Slot, pairs: list[Pair]) -> list[Pair]:
        free = (pair for pair in pairs if pair.slot is slot and self.taken.isdisjoint(pair.mention.indexes))
        return [pair for pair in free if self.value(pair) is not None]


def assign(prompt: Prompt, form: Form, today: date, expected: Set[Path] = frozenset()) -> list[Filled]:
    mentions = find_mentions(prompt, form, today)
    pairs = scored_pairs(prompt, form, mentions, expected)
    reading = _Reading(
        prompt, form, today, [mention for mention in mentions if mention.kind is Kind.DAY], pairs
    )
    plain = [pair for pair in pairs if pair.slot.row_of is None]
    # A flag's name outweighs a guess that the same word is some other value.
    marked = [
        pair.mention for pair in plain if pair.mention.kind not in UNMARKED and pair.score >= evidence.ENOUGH
    ]
    sure = {index for mention in marked for index in mention.indexes}
    filled = list(_flags(reading, sure))
    filled += _best(reading, plain)
    filled += _ends_from_durations(reading, filled)
    filled += _rows(reading)
    return filled + _passages(reading, {entry.slot for entry in filled})


def _best(reading: _Reading, pairs: list[Pair]) -> list[Filled]:
    filled: dict[Slot, Filled] = {}
    for pair in pairs:
        if pair.score < evidence.ENOUGH or pair.slot in filled:
            continue
        if not reading.taken.isdisjoint(pair.mention.indexes) and not _shares_period(pair, filled):
            continue
        if (value := reading.value(pair)) is None:
            continue
        members = (
            listed_with(pair, reading.open_pairs(pair.slot, pairs), reading.prompt)
            if pair.slot.many
            else [pair]
        )
        values = list(dict.fromkeys(reading.value(member) for member in members))
        mentions = tuple(member.mention for member in members)
        reading.taken.update(index for mention in mentions for index in mention.indexes)
        if pair.mention.kind is Kind.NUMBER and seconds_in(stem(reading.prompt.gloss(pair.mention.stop))):
            reading.taken.add(pair.mention.stop)
        if pair.slot.holds is Holds.DATETIME and (day := day_of(pair.mention, reading.days)):
            reading.taken.update(day.indexes if pair.mention.kind is Kind.CLOCK else ())
        filled[pair.slot] = Filled(pair.slot, values if pair.slot.many else value, mentions, pair.score)
    return list(filled.values())


def _shares_period(pair: Pair, filled: dict[Slot, Filled]) -> bool:
    """A period such as "last month" is both the start and the end of a range."""
    mention = pair.mention
    if mention.kind is not Kind.DAY or mention.value.day == mention.value.last_day:
        return False
    ends = [evidence.end_of(slot) for slot, entry in filled.items() if mention in entry.mentions]
    return len(ends) == 1 and ends[0] * evidence.end_of(pair.slot) == -1 and pair.score >= 1.2


def _flags(reading: _Reading, sure: Set[int]) -> Iterator[Filled]:
    for slot in reading.form.slots:
        mention = flag_mention(reading.prompt, slot, reading.form) if slot.holds is Holds.FLAG else None
        if mention and mention.start not in reading.taken and mention.start not in sure:
            reading.taken.update(mention.indexes)
            yield Filled(slot, [mention.value] if slot.many else mention.value, (mention,), evidence.ENOUGH)


def _ends_from_durations(reading: _Reading, filled: list[Filled]) -> list[Filled]:
    """A start and a length, as in "at 2 pm for 45 minutes", give an end."""
    prompt, done = reading.prompt, {entry.slot for entry in filled}
    start = next((e for e in filled if e.slot.holds in _MOMENTS and evidence.end_of(e.slot) < 0), None)
    ends = (s for s in reading.form.slots if start and s.holds is start.slot.holds and evidence.end_of(s) > 0)
    end = next((slot for slot in ends if slot not in done and not slot.many), None)
    if start is None or end is None:
        return []
    for index, word in enumerate(prompt.words[:-1]):
        count = 1 if word.gloss in ("a", "an") else word.number
        seconds = seconds_in(prompt.words[index + 1].stem)
        if count and seconds and 0 < count < 10_000 and index not in reading.taken:
            value = later(end, start.mentions[0], reading.days, reading.today, count * seconds)
            mention = Mention(Kind.NUMBER, index, index + 2, count)
            reading.taken.update(mention.indexes)
            return [Filled(end, value, (mention,), evidence.ENOUGH)]
    return []


def _rows(reading: _Reading) -> Iterator[Filled]:
    """Fill arrays of objects. Each part of a list adds to an item, until a field repeats."""
    words = reading.prompt.words
    part_of, part = [], 0
    for word in words:
        part += word.gloss in SEPARATORS
        part_of.append(part)
    parts: dict[tuple[Path, int], list[Pair]] = {}
    for pair in reading.pairs:
        if pair.slot.row_of is not None:
            parts.setdefault((pair.slot.row_of, part_of[pair.mention.start]), []).append(pair)
    rows: dict[Path, list[set[Slot]]] = {}
    for (array, _), pairs in sorted(parts.items()):
        found = _best(reading, pairs)
        items = rows.setdefault(array, [set()])
        if any(entry.slot in items[-1] for entry in found):
            items.append(set())
        for entry in found:
            items[-1].add(entry.slot)
            yield Filled(entry.slot, entry.value, entry.mentions, entry.score, len(items) - 1)


def _passages(reading: _Reading, done: Set[Slot]) -> list[Filled]:
    form, taken = reading.form, reading.taken
    remainder = Remainder(reading.prompt, form, taken)
    free = [slot for slot in form.slots if slot.holds in FREE_TEXT and slot not in done]
    found: dict[Slot, Mention] = {}
    for slot in free:
        if mention := remainder.labelled(slot):
            found[slot] = mention
            taken.update(mention.indexes)
    has_text = bool(found) or any(slot.holds in FREE_TEXT for slot in done)
    for slot in sorted(free, key=lambda slot: not slot.required):
        may_take = slot.holds is Holds.QUERY or (slot.row_of is None and form.creates)
        wanted = (slot.needed and slot.row_of is None) or (may_take and not has_text)
        if wanted and slot not in found and (mention := remainder.unlabelled(slot)):
            found[slot], has_text = mention, True
    return [
        Filled(slot, [mention.value] if slot.many else mention.value, (mention,), 0.0)
        for slot, mention in found.items()
        if fits(slot, mention.value)
    ]
