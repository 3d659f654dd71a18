"""Gives each slot its best mention, the surest pairs first, so that no word is used twice."""

from collections.abc import Iterator, Sequence, Set
from datetime import date

from attrs import define, field, frozen

from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments import english, evidence
from cuelight.reasoners.arguments.flags import flag_mention
from cuelight.reasoners.arguments.mentions import Kind, Mention, find_mentions, option_mentions
from cuelight.reasoners.arguments.passages import Remainder
from cuelight.reasoners.arguments.slots import Form, Holds, Path, Slot
from cuelight.reasoners.arguments.values import day_of, fits, later, seconds_in, value_of
from cuelight.reasoners.arguments.words import Prompt
from cuelight.syntax.tree import Json

_FREE_TEXT = (Holds.QUERY, Holds.TEXT)
_GUESSES = (Kind.PHRASE, Kind.WORD, Kind.COMPOUND, Kind.NAME)
_MOMENTS = (Holds.DATE, Holds.DATETIME, Holds.TIME)
_SEPARATORS = (",", "and", "or", ";")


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


@frozen
class _Pair:
    slot: Slot
    mention: Mention
    score: float


@define
class _Reading:
    prompt: Prompt
    form: Form
    today: date
    days: list[Mention]
    pairs: list[_Pair]
    taken: set[int] = field(factory=set)

    def value(self, pair: _Pair) -> Json:
        return value_of(pair.slot, pair.mention, self.prompt, self.days, self.today)


def assign(prompt: Prompt, form: Form, today: date, expected: Set[Path] = frozenset()) -> list[Filled]:
    """`expected` are the slots that the user was asked for, which need less evidence."""
    mentions = find_mentions(prompt, form, today)
    days = [mention for mention in mentions if mention.kind is Kind.DAY]
    pairs = sorted(
        _pairs(prompt, form, mentions, days, expected), key=lambda pair: (-pair.score, pair.mention.start)
    )
    reading = _Reading(prompt, form, today, days, pairs)
    plain = [pair for pair in pairs if pair.slot.row_of is None]
    # A flag's name outweighs a guess that the same word is some other value.
    sure = {
        i
        for pair in plain
        if pair.mention.kind not in _GUESSES and pair.score >= evidence.ENOUGH
        for i in pair.mention.indexes
    }
    filled = list(_flags(reading, sure))
    filled += _best(reading, plain)
    filled += _ends_from_durations(reading, filled)
    filled += _rows(reading)
    return filled + _passages(reading, {entry.slot for entry in filled})


def _pairs(
    prompt: Prompt, form: Form, mentions: list[Mention], days: list[Mention], expected: Set[Path]
) -> Iterator[_Pair]:
    timed = {day_of(mention, days) for mention in mentions if mention.kind is Kind.CLOCK}
    in_names = {
        index: mention for mention in mentions if mention.kind is Kind.NAME for index in mention.indexes
    }
    candidates: list[tuple[Mention, Sequence[Slot]]] = [(mention, form.slots) for mention in mentions]
    candidates += [(mention, [slot]) for slot in form.slots for mention in option_mentions(prompt, slot)]
    # A search takes what is left over, so an optional filter needs more reason to take a part of that.
    searches = any(slot.required and slot.holds in _FREE_TEXT for slot in form.slots)
    writes = any(slot.holds is Holds.TEXT for slot in form.slots)
    markers = (
        index for index, word in enumerate(prompt.words) if writes and word.gloss in (":", "saying", "that")
    )
    text_start = next(markers, len(prompt.words))
    for mention, slots in candidates:
        takers = [slot for slot in slots if evidence.affinity(slot, mention) is not None]
        if not takers:
            continue
        context = evidence.context_of(prompt, mention, form)
        labels = {slot: evidence.labelling(slot, mention, context) for slot in form.slots}
        rival = max((labels[slot] for slot in takers), default=0.0)
        for slot in takers:
            if slot.holds is Holds.DATETIME and mention in timed:
                continue  # Its time of day stands for it.
            score = evidence.score(slot, mention, context, labels[slot], rival, form)
            score += 0.6 * (slot.path in expected)
            if mention.kind in _GUESSES and labels[slot] < 0.75:
                score -= 0.45 * (searches and not slot.required) + 0.9 * (mention.start > text_start)
            if (
                mention.kind is Kind.ADDRESS
                and sum(
                    other.holds is Holds.PLACE or "state" in other.names
                    for other in form.slots
                    if not evidence.end_of(other)
                )
                > 1
            ):
                score -= 0.5  # Its parts have parameters of their own.
            name = in_names.get(mention.start) if mention.option else None
            if name and (name.start < mention.start or name.stop > mention.stop + 1):
                score -= 0.6  # The "High" of "Leeds High School" is no priority.
            if score >= evidence.ENOUGH or slot.many:
                yield _Pair(slot, mention, score)


def _best(reading: _Reading, pairs: list[_Pair]) -> list[Filled]:
    filled: dict[Slot, Filled] = {}
    for pair in pairs:
        if pair.score < evidence.ENOUGH or pair.slot in filled:
            continue
        if not reading.taken.isdisjoint(pair.mention.indexes) and not _shares_period(pair, filled):
            continue
        if (value := reading.value(pair)) is None:
            continue
        members = _listed_with(reading, pair) if pair.slot.many else [pair]
        values = list(dict.fromkeys(reading.value(member) for member in members))
        mentions = tuple(member.mention for member in members)
        reading.taken.update(index for mention in mentions for index in mention.indexes)
        if pair.mention.kind is Kind.NUMBER and seconds_in(stem(reading.prompt.gloss(pair.mention.stop))):
            reading.taken.add(pair.mention.stop)
        if pair.slot.holds is Holds.DATETIME and (day := day_of(pair.mention, reading.days)):
            reading.taken.update(day.indexes if pair.mention.kind is Kind.CLOCK else ())
        filled[pair.slot] = Filled(pair.slot, values if pair.slot.many else value, mentions, pair.score)
    return list(filled.values())


def _shares_period(pair: _Pair, filled: dict[Slot, Filled]) -> bool:
    """ "Last month" is both the start and the end of a range."""
    mention = pair.mention
    if mention.kind is not Kind.DAY or mention.value.day == mention.value.last_day:
        return False
    ends = [evidence.end_of(slot) for slot, entry in filled.items() if mention in entry.mentions]
    return len(ends) == 1 and ends[0] * evidence.end_of(pair.slot) == -1 and pair.score >= 1.2


def _listed_with(reading: _Reading, first: _Pair) -> list[_Pair]:
    """The pair and its fellows in a list: "red, green and blue"."""
    prompt = reading.prompt
    members, used = [first], set(first.mention.indexes) | reading.taken
    others = [pair for pair in reading.pairs if pair.slot is first.slot and reading.value(pair) is not None]

    def adjoins(left: Mention, right: Mention) -> bool:
        between = [prompt.gloss(index) for index in range(left.stop, min(right.start, left.stop + 4))]
        return 0 < len(between) < 4 and all(gloss in (*_SEPARATORS, "the", "#") for gloss in between)

    while True:
        head, tail = members[0].mention, members[-1].mention
        fellow = next(
            (
                pair
                for pair in others
                if used.isdisjoint(pair.mention.indexes)
                and (
                    (pair.mention.option and pair.score >= evidence.ENOUGH)
                    or (_alike(pair.mention, tail) and adjoins(tail, pair.mention))
                    or (pair.mention.kind is head.kind and adjoins(pair.mention, head))
                )
            ),
            None,
        )
        if fellow is None:
            return members
        used.update(fellow.mention.indexes)
        members = sorted([*members, fellow], key=lambda pair: pair.mention.start)


def _alike(one: Mention, other: Mention) -> bool:
    """An everyday word may end a list of plain words, unless it is a verb that starts the next clause."""
    if one.kind is Kind.WORD:
        return other.kind in _GUESSES and not english.opens_request(one.value.lower(), "")
    return one.kind is other.kind or Kind.NUMBER not in (one.kind, other.kind)


def _flags(reading: _Reading, sure: Set[int]) -> Iterator[Filled]:
    for slot in reading.form.slots:
        mention = flag_mention(reading.prompt, slot, reading.form) if slot.holds is Holds.FLAG else None
        if mention and mention.start not in reading.taken and mention.start not in sure:
            reading.taken.update(mention.indexes)
            yield Filled(slot, [mention.value] if slot.many else mention.value, (mention,), evidence.ENOUGH)


def _ends_from_durations(reading: _Reading, filled: list[Filled]) -> list[Filled]:
    """ "At 2 pm for 45 minutes" gives an end, though it names none."""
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
            half = prompt.gloss(index - 1) == "half"
            value = later(end, start.mentions[0], reading.days, reading.today, count * seconds / (1 + half))
            mention = Mention(Kind.NUMBER, index - half, index + 2, count)
            reading.taken.update(mention.indexes)
            return [Filled(end, value, (mention,), evidence.ENOUGH)]
    return []


def _rows(reading: _Reading) -> Iterator[Filled]:
    """Fill arrays of objects. Each part of a list adds to an item, or starts the next when a field repeats."""
    words = reading.prompt.words
    part_of, part = [], 0
    for word in words:
        part += word.gloss in _SEPARATORS
        part_of.append(part)
    parts: dict[tuple[Path, int], list[_Pair]] = {}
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
    free = [slot for slot in form.slots if slot.holds in _FREE_TEXT and slot not in done]
    found: dict[Slot, Mention] = {}
    for slot in free:
        if mention := remainder.labelled(slot):
            found[slot] = mention
            taken.update(mention.indexes)
    has_text = bool(found) or any(slot.holds in _FREE_TEXT for slot in done)
    for slot in sorted(free, key=lambda slot: not slot.required):
        wanted = slot.needed or (not has_text and (slot.holds is Holds.QUERY or form.creates))
        if wanted and slot not in found and (mention := remainder.unlabelled(slot)):
            found[slot], has_text = mention, True
    return [
        Filled(slot, [mention.value] if slot.many else mention.value, (mention,), 0.0)
        for slot, mention in found.items()
        if fits(slot, mention.value)
    ]
