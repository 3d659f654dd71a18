"""Finds the stretches of a prompt that could be values, and says what kind each is."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from attrs import evolve

from cuelight.matching.lexical import stem
from cuelight.reasoners.arguments.mentions import Kind, Mention, spanning
from cuelight.reasoners.arguments.moments import find_moments
from cuelight.reasoners.arguments.names import find_names, find_phrases
from cuelight.reasoners.arguments.prompt import Prompt
from cuelight.reasoners.arguments.slots import Form, Slot
from cuelight.reasoners.arguments.translation import fold

_PERIODS = ("day", "week", "month", "year")
_POSTCODE = re.compile(r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{5}(?:-\d{4})?", re.I)


def find_mentions(prompt: Prompt, form: Form, today: date) -> list[Mention]:
    moments = [
        Mention(Kind.DAY if moment.day else Kind.CLOCK, moment.start, moment.stop, moment)
        for moment in find_moments(prompt, today)
    ]
    moments = [
        evolve(moment, doubt=0.7 * _is_restated(prompt, moment, after))
        for moment, after in pairwise([*moments, None])
        if moment
    ]
    timed = {index for moment in moments for index in moment.indexes}
    others = [*_literals(prompt), *find_names(prompt, form, timed), *find_phrases(prompt, form, timed)]
    # The 60 of "the past 60 days" may be wanted as a number.
    timed -= {
        index
        for index in timed
        if prompt.words[index].number and prompt.gloss(index + 1).removesuffix("s") in _PERIODS
    }
    # "Q3" is a period to a date, and a label to anything else.
    timed -= {moment.start for moment in moments if re.fullmatch("q[1-4]", prompt.gloss(moment.start))}
    found = moments + [mention for mention in others if timed.isdisjoint(mention.indexes)]
    return [Mention(Kind.QUOTED, *quote) for quote in prompt.quotes] + outside_quotes(found, prompt)


def _is_restated(prompt: Prompt, moment: Mention, following: Mention | None) -> bool:
    """Of "tomorrow, 2026-10-01", the written date is the surer."""
    if following is None or following.kind is not Kind.DAY or moment.kind is not Kind.DAY:
        return False
    beside = following.start - moment.stop <= 2 and prompt.gloss(moment.stop) not in (
        "to",
        "until",
        "and",
        "-",
    )
    return beside and prompt.words[following.start].role == "literal"


def outside_quotes(mentions: Sequence[Mention], prompt: Prompt) -> list[Mention]:
    """A quotation is one value, so nothing is taken from inside it. It may be a number or a date, though."""
    quoted = {index: (start, stop) for start, stop, _ in prompt.quotes for index in range(start, stop)}
    return [
        mention
        for mention in mentions
        if quoted.keys().isdisjoint(mention.indexes)
        or (
            quoted.get(mention.start) == (mention.start, mention.stop)
            and mention.kind not in (Kind.NAME, Kind.PHRASE, Kind.WORD)
        )
    ]


def option_mentions(prompt: Prompt, slot: Slot) -> list[Mention]:
    """Where the prompt says one of the slot's known values, in English or in its own language."""
    if not slot.options:
        return []
    spoken = [(index, word) for index, word in enumerate(prompt.words) if word.gloss not in (",", "-")]
    readings = [[word.stem for _, word in spoken]]
    if prompt.language != "en":
        readings.append([stem(fold(word.text)) for _, word in spoken])
    found = []
    for said in readings:
        for position, first in enumerate(said):
            for option in slot.options.get(first, ()):
                after = position + len(option.spelling)
                start, word = spoken[position]
                bare = (
                    after == position + 1
                    and word.role == "grammar"
                    and (word.text != option.value or word.text.islower())
                )
                if tuple(said[position:after]) == option.spelling and not bare:
                    stop = spoken[after - 1][0] + 1
                    found.append(Mention(Kind.OPTION, start, stop, option.value, option=option))
    return outside_quotes(found, prompt)


def _literals(prompt: Prompt) -> Iterator[Mention]:
    for index, word in enumerate(prompt.words):
        stop = index + 1
        if word.number is not None:
            yield Mention(Kind.NUMBER, index, stop, word.number, doubt=1.0 * word.ordinal)
            if re.fullmatch(r"(?:1\d|20)\d\d", word.text):
                yield Mention(Kind.YEAR, index, stop, word.number)
        elif word.role == "literal":
            is_url = word.gloss.startswith(("http://", "https://", "www."))
            kind = Kind.URL if is_url else Kind.EMAIL if "@" in word.text[1:] else Kind.CODE
            yield spanning(kind, prompt, index, stop)
        elif word.gloss in ("a", "an"):
            yield Mention(Kind.ARTICLE, index, stop, 1)
        elif prompt.hyphenated(stop) and not prompt.hyphenated(index):
            while prompt.hyphenated(stop):
                stop += 1
            if all(part.role != "grammar" for part in prompt.words[index:stop]):
                yield spanning(Kind.COMPOUND, prompt, index, stop)
        for stop in range(index + 1, min(index + 2, len(prompt.words)) + 1):
            if word.role in ("literal", "number") and _POSTCODE.fullmatch(prompt.slice(index, stop)):
                yield spanning(Kind.POSTCODE, prompt, index, stop, 0.6 * (word.role == "number"))
